package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheFolderRemembersItsSettings(t *testing.T) {
	t.Parallel()
	dir := write(t, t.TempDir(), files{
		"roster.csv":      "ID,Group\na,Team\nb,Team\nc,\n",
		"in/Team/11.sh":   right,
		"in/Team/22.sh":   half,
		"mail/answer.sh":  right,
		"elsewhere/empty": "",
	})
	check(t, os.Rename(newCourse(t, 2), filepath.Join(dir, "course")))
	want := scores{"a": "100 0", "b": "100 0", "c": "missing missing"}
	gavel(t, dir, "grade", "in", "-C", "course", "--problem", "11,22", "--roster", "roster.csv", "--reveal", "all", "--out", "out").
		exits(0).omits("As in the last")
	step(t, "--out alone repeats the grading, from anywhere", func(t *testing.T) {
		gavel(t, filepath.Join(dir, "elsewhere"), "grade", "--out", "../out").exits(0).
			says("As in the last grading", "--problem 11 --problem 22 --reveal all --roster", "0 scores changed")
		readResults(t, dir, "out").hasOnlyScores(t, want)
		contains(t, read(t, dir, "out/feedback/a.html"), "hidden-1")
	})
	step(t, "one problem for a late file drops no other", func(t *testing.T) {
		gavel(t, dir, "grade", "mail", "--as", "c", "--problem", "22", "--out", "out").exits(0).
			says("c, 22: missing -> 100 (work has come: answer.sh)", "c, total: missing -> 100")
		want["c"] = "missing 100"
		readResults(t, dir, "out").hasOnlyScores(t, want)
	})
	step(t, "a key that is written later takes a flag's place", func(t *testing.T) {
		write(t, dir, files{"a.yaml": "reveal: none\n"})
		gavel(t, dir, "grade", "--assignment", "a.yaml", "--out", "out").exits(0).omits("--reveal")
		omits(t, read(t, dir, "out/feedback/a.html"), "hidden-1")
	})
	step(t, "the folders can move together", func(t *testing.T) {
		moved := filepath.Join(t.TempDir(), "term")
		check(t, os.CopyFS(moved, os.DirFS(dir)))
		gavel(t, moved, "grade", "--out", "out").exits(0).says("-C course --assignment a.yaml")
	})
	step(t, "a file that has gone stops the run", func(t *testing.T) {
		check(t, os.Remove(filepath.Join(dir, "roster.csv")))
		gavel(t, dir, "grade", "--out", "out").exits(2).says("roster.csv: the last grading in out used it", "--forget")
	})
	step(t, "--forget lists what is lost by it", func(t *testing.T) {
		gavel(t, dir, "grade", "-C", "course", "--problem", "11", "--out", "out", "--forget").exits(0).
			says("22: gone (it is no longer graded)", "a: gone (the work now counts for Team)")
	})
}

func TestLostStateStopsTheRunAndNamesTheWayBack(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{"in/a/11.sh": right})
	grade(t, dir, "in", "--out", "out").exits(0)
	for _, name := range []string{"results.json", ".gavel/students.json", ".gavel/settings.json", ".gavel/absent.json"} {
		path := filepath.Join(dir, "out", name)
		whole := read(t, path)
		for _, damage := range []func() error{
			func() error { return os.Remove(path) },
			func() error { return os.WriteFile(path, nil, 0o600) },
			func() error { return os.WriteFile(path, []byte(whole[:len(whole)-3]), 0o600) },
		} {
			check(t, damage())
			_, wayBack, _ := strings.Cut(grade(t, dir, "in", "--out", "out").exits(2).says(name).printed, "restore it with: ")
			shell(t, dir, wayBack).exits(0)
			if read(t, path) != whole {
				t.Fatalf("%s did not restore %s", wayBack, name)
			}
		}
	}
	check(t, os.Remove(filepath.Join(dir, "out/.gavel/uploads.jsonl")))
	grade(t, dir, "--out", "out").exits(2).says("held the files of in; give that again")
	grade(t, dir, "in", "--out", "out").exits(0).says("0 scores changed")
	check(t, os.RemoveAll(filepath.Join(dir, "out/.gavel")))
	grade(t, dir, "in", "--out", "out").exits(2).says("out/.gavel: this hidden folder is missing")
}

func TestAVanishedStudentStaysListed(t *testing.T) {
	t.Parallel()
	const base = "problems: [11]\nsources: [in]\n"
	dir := write(t, newCourse(t, 2), files{"in/Team/11.sh": right, "a.yaml": base + "groups: {Team: [a, b]}\n"})
	gavel(t, dir, "grade", "--assignment", "a.yaml", "--out", "out").exits(0)
	write(t, dir, files{"a.yaml": base + "groups: {Team: [a]}\n"})
	gavel(t, dir, "grade", "--out", "out").exits(0).says("b: gone")
	block := gavel(t, dir, "grade", "--out", "out").exits(0).says("b: this student was in an earlier grading, with a total of 100").block()
	write(t, dir, files{"a.yaml": read(t, dir, "a.yaml") + strings.ReplaceAll(block, "REASON", "left")})
	gavel(t, dir, "grade", "--out", "out").exits(0).omits("attention")
}

func TestOtherReadingsAreTriedOnTheSamples(t *testing.T) {
	t.Parallel()
	require(t, "gcc", "python3")
	const triple = "print(3 * int(input()))"
	const main = "#include <stdio.h>\nint twice(int);\nint main(){int n;scanf(\"%d\",&n);printf(\"%d\\n\",twice(n));}\n"
	const twice = "int twice(int n){return 2*n;}\n"
	dir := write(t, newCourse(t, 2), files{
		"testcases/22/sample-0.out": "23310",
		"testcases/22/hidden-1.out": "23313",
		"a.yaml":                    "problems: [11, 22]\nsources: [in]\n",

		"in/unnamed/homework.py":  triple,
		"in/unnamed/other.sh":     right,
		"in/notepad/22.txt":       triple,
		"in/notepad/11.sh":        right,
		"in/rivals/22/first.py":   "print(0)",
		"in/rivals/22/second.py":  triple,
		"in/leftover/11/main.c":   main,
		"in/leftover/11/new.c":    twice,
		"in/leftover/11/old.c":    "int twice(int n){return n;}\n",
		"in/leftout/11/main.c":    main,
		"in/leftout/11/build/x.c": twice + "// Another.",
		"in/swapped/11.py":        triple,
		"in/swapped/22.sh":        right,
		"in/wrong/11.py":          "print(1)",
	})
	graded := gavel(t, dir, "grade", "--assignment", "a.yaml", "--out", "out").exits(0).says(
		`{file: "unnamed/homework.py", problem: 22,`,
		`{file: "unnamed/other.sh", problem: 11,`,
		`{file: "notepad/22.txt", problem: 22, as: "22.py",`,
		`{file: "rivals/22/second.py", problem: 22,`,
		`{file: "leftover/11/old.c", ignore: true,`,
		`{file: "leftout/11/build/x.c", problem: 11,`,
	)
	readResults(t, dir, "out").hasScores(t, scores{"leftover": "not_judged missing", "wrong": "0 missing"})
	omits(t, read(t, dir, "out/feedback/leftover.html"), "compile error")
	write(t, dir, files{"a.yaml": read(t, dir, "a.yaml") + strings.ReplaceAll(graded.block(), "REASON", "seen")})
	for _, out := range []string{"out", "new"} {
		gavel(t, dir, "grade", "--assignment", "a.yaml", "--out", out).exits(0).omits("attention")
		readResults(t, dir, out).hasOnlyScores(t, scores{
			"unnamed": "100 100", "swapped": "100 100", "notepad": "100 100", "rivals": "missing 100",
			"leftover": "100 missing", "leftout": "100 missing", "wrong": "0 missing",
		})
	}
}

func TestAKnownMistakeIsNoDispute(t *testing.T) {
	t.Parallel()
	require(t, "gcc")
	const inC = "#include <stdio.h>\nvolatile int k=6;\nint main(){int n%[1]d;scanf(\"%%d\",&n%[1]d);printf(\"%%d\\n\",n%[1]d*k/3);}\n"
	class := files{
		"testcases/22/hidden-1.in":         "900000000",
		"testcases/22/hidden-1.out":        "1800000000",
		"reference/11/wrong_answer/odd.sh": half,
	}
	for i := range 3 {
		class[fmt.Sprintf("in/%d/11.sh", i)] = fmt.Sprintf("# %d\n%s", i, half)
		class[fmt.Sprintf("in/%d/22.c", i)] = fmt.Sprintf(inC, i)
	}
	grade(t, write(t, newCourse(t, 2), class), "in", "--out", "out").exits(0).omits("answer key").says(
		"11: a common mistake on case hidden-1, which wrong_answer/odd.sh explains: 0, 1, 2",
		"22: a common mistake on case hidden-1, which an overflow explains",
	)
}

func TestFreeDaysLastATerm(t *testing.T) {
	t.Parallel()
	week := func(earlier string) string {
		return deadline + "problems: [11, 22]\nsources: [in]\ntimes: times.csv\n" +
			"late: {per_day: 10%, free_days: 3, earlier: [" + earlier + "]}\n"
	}
	dir := write(t, newCourse(t, 2), files{
		"in/a/11.sh": right, "in/a/22.sh": right, "in/b/11.sh": right,
		"times.csv": "Student,Time\na,2026-03-22 10:00\nb,2026-03-20 10:00\n",
		"1.yaml":    week(""), "2.yaml": week("week1"), "3.yaml": week("week1, week2"),
	})
	for i, want := range []string{"100 100", "90 90", "80 80"} {
		out := fmt.Sprint("week", i+1)
		// A regrade spends no more days.
		for range 2 {
			gavel(t, dir, "grade", "--assignment", fmt.Sprint(i+1, ".yaml"), "--out", out).exits(0).omits("attention")
		}
		readResults(t, dir, out).hasScores(t, scores{"a": want, "b": "100 missing"})
	}
	contains(t, read(t, dir, "week2/feedback/a.html"), "2 days late (1 free)", "1 used for this assignment, and 0 of 3 left")
	contains(t, read(t, dir, "week3/feedback/b.html"), "0 used for this assignment, and 3 of 3 left")
	for earlier, message := range map[string]string{"week9": "holds no grading", "week1, ./week1": "listed twice", "week3": "own folder"} {
		write(t, dir, files{"3.yaml": week(earlier)})
		gavel(t, dir, "grade", "--out", "week3").exits(2).says("3.yaml:6", message)
	}
}

func TestNoWorkSlipsPastInSilence(t *testing.T) {
	t.Parallel()
	const blackboard = "HW_a_attempt_2026-03-20-10-00-00_11.sh"
	const base = deadline + "problems: [11]\nlate: {flat: 50%}\nroster: roster.csv\nignore: ['*.txt']\n"
	type run struct {
		files files
		args  string
	}
	for name, test := range map[string]struct {
		runs []run
		// says is what the last run must print, and score what student a has then.
		says, score string
	}{
		"mail that is older than the LMS's attempt": {
			runs: []run{
				{files: files{"1/" + blackboard: right}, args: "1"},
				{files: files{"mail/11.sh": half, "a.yaml": base + "handed_in: [{student: a, problem: 11, time: 2026-03-18 10:00}]"}, args: "mail --as a"},
			},
			says: "by the times, " + blackboard + " came after it", score: "held",
		},
		"Canvas has the old bytes again, after mail": {
			runs: []run{
				{files: files{"1/a_7_1_11.sh": half}, args: "1"},
				{files: files{"mail/11.sh": right, "a.yaml": base + "handed_in: [{student: a, problem: 11, time: 2026-03-20 10:00}]"}, args: "mail --as a"},
				{files: files{"2/a_7_2_11-1.sh": half}, args: "2"},
			},
			says: "0 scores changed", score: "100",
		},
		"a later program under an ignored name": {
			runs: []run{{files: files{"1/a_7_1_11.sh": half}, args: "1"}, {files: files{"2/a_7_2_11.txt": "print(2*int(input()))"}, args: "2"}},
			says: `as: "11.py", reason: REASON`, score: "not_judged",
		},
		"a time that Canvas contradicts": {
			runs: []run{{files: files{"1/a_LATE_7_1_11.sh": right, "t.csv": "Student,Time\na,2026-03-19 10:00", "a.yaml": base + "times: t.csv"}, args: "1"}},
			says: "the LMS calls the work for 11 late", score: "held",
		},
		"a program that comes again, late, less a file": {
			runs: []run{
				{files: files{"1/a_7_1_p.zip": zipOf(files{"main.py": "import util\nprint(util.k*int(input()))", "util.py": "k = 2", "x.py": "x = 1"})}, args: "1"},
				{files: files{"2/a_LATE_7_2_p-1.zip": zipOf(files{"main.py": "import util\nprint(util.k*int(input()))", "util.py": "k = 2"})}, args: "2"},
			},
			says: "100 -> 50", score: "50",
		},
	} {
		t.Run(name, func(t *testing.T) {
			require(t, "python3")
			dir := write(t, newCourse(t, 3), files{"a.yaml": base, "roster.csv": "Student number,Name,ID\na,A,7\n"})
			var last outcome
			for _, r := range test.runs {
				write(t, dir, r.files)
				last = gavel(t, dir, strings.Fields("grade --assignment a.yaml --out out "+r.args)...).exits(0)
			}
			last.says(test.says)
			readResults(t, dir, "out").hasScores(t, scores{"a": test.score})
		})
	}
}

func TestADownloadOfAnUnfinishedGradingIsNotForgotten(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{"1/a/11.sh": half, "2/a/11.sh": right, "bad.yaml": "extensions: {nobody: 2026-03-20 10:00}\n" + deadline})
	grade(t, dir, "1", "--out", "out").exits(0)
	grade(t, dir, "2", "--out", "out", "--assignment", "bad.yaml").exits(2)
	grade(t, dir, "--out", "out").exits(0).says("A grading that did not end was given", "/2, which these grades do not include")
	grade(t, dir, "2", "--out", "out").exits(0).omits("did not end")
}

func TestMergeKeepsTheLedger(t *testing.T) {
	t.Parallel()
	const lines = "problems: [11]\nsources: [in]\noverrides: [{student: a, problem: 11, score: 5, reason: r}]\n" +
		"files: [{file: b/notes.sh, ignore: true}]\n"
	dir := write(t, newCourse(t, 2), files{"a.yaml": lines, "in/a/11.sh": half, "in/b/11.sh": half, "in/b/notes.sh": "# notes"})
	merge := func() outcome {
		for _, shard := range []string{"1", "2"} {
			gavel(t, dir, "grade", "--assignment", "a.yaml", "--shard", shard+"/2", "--out", "shard"+shard).exits(0)
		}
		return gavel(t, dir, "merge", "shard1", "shard2", "--out", "out").exits(0)
	}
	merge().omits("attention")
	gavel(t, dir, "grade", "--out", "out").exits(0).says("--assignment a.yaml", "0 scores changed")
	write(t, dir, files{"in/a/11.sh": right, "in/b/notes.sh": right})
	merge().says("since the override at a.yaml:3", "since the line at a.yaml:4")
	readResults(t, dir, "out").hasOnlyScores(t, scores{"a": "held", "b": "held"})
}
