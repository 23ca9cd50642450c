package e2e

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/testenv"
)

func cp949(s string) string { return testenv.Must(korean.EUCKR.NewEncoder().String(s)) }

// newClassInEveryLayout has a roster, and the same work as each LMS would hand it out.
func newClassInEveryLayout(t *testing.T) string {
	return write(t, newCourse(t, 5), files{
		"roster.csv": lines(
			"학번,이름,Username",
			"001,견본,u_1",
			"002,견본,u_2",
			"003,Sample C,v3",
			"004,Sample D,v4",
		),
		"canvas.zip": zipOf(files{
			"견본_1_90_11.sh":    half,
			"견본_1_100_11-1.sh": right,
			"견본_1_91_22.sh":    right,
			"견본_LATE_2_92_hw.zip": zipOf(files{
				"hw/p11.sh":         half,
				"hw/twice.sh":       half,
				"__MACOSX/._p11.sh": "x",
			}),
			"sample_c_3_93_22.sh": right,
		}),
		"moodle.zip": zipOf(files{
			cp949("견본_1_assignsubmission_file/11.sh"):            right,
			cp949("견본_1_assignsubmission_file/22.sh"):            right,
			norm.NFD.String("견본_2_assignsubmission_file_/11.sh"): half,
			"견본_2_assignsubmission_file_/22.sh":                  half,
			"Sample C_3_assignsubmission_file_22.sh":             right,
		}),
		"blackboard.zip": zipOf(files{
			"Week_3_u_1_attempt_2026-03-19-10-00-00_11.sh": half,
			"Week_3_u_1_attempt_2026-03-20-10-00-00_11.sh": right,
			"Week_3_u_1_attempt_2026-03-20-10-00-00_22.sh": right,
			"Week_3_u_1_attempt_2026-03-20-10-00-00.txt":   "receipt",
			"Week_3_u_2_attempt_2026-03-22-00-00-01_11.sh": half,
			"Week_3_u_2_attempt_2026-03-22-00-00-01_22.sh": half,
			"Week_3_v3_attempt_2026-03-20-23-59-59_22.sh":  right,
		}),
		"problems/33/problem.yaml": "",
		"folders/001/11/main.sh":   right,
		"folders/001/22/main.sh":   right,
		"folders/001/33/main.sh":   half,
		"folders/001/.git/config":  "",
		"folders/001/README.md":    "",
		"folders/002/11.sh":        half,
		"folders/002/22.sh":        half,
		"folders/003/22.sh":        right,
		"flat.zip": zipOf(files{
			"week/001_11.sh": right,
			"week/001_22.sh": right,
			"week/11-002.sh": half,
			"week/002_22.sh": half,
			"week/003_22.sh": right,
		}),
		"other.zip": zipOf(files{
			"견본(001)/11.sh": right,
			"견본(001)/22.sh": right,
			"견본(002)/11.sh": half,
			"견본(002)/22.sh": half,
			"C(003)/22.sh":  right,
		}),
	})
}

func TestEveryLayoutGivesTheSameGrades(t *testing.T) {
	t.Parallel()
	dir := newClassInEveryLayout(t)
	for layout, source := range map[string][]string{
		"canvas":     {"canvas.zip"},
		"moodle":     {"moodle.zip"},
		"blackboard": {"blackboard.zip"},
		"folders":    {"folders"},
		"flat":       {"flat.zip"},
		"pattern":    {"other.zip", "--pattern", "{name}({id})/{file}"},
	} {
		t.Run(layout, func(t *testing.T) {
			out := t.TempDir()
			args := slices.Concat(source, []string{"--roster", "roster.csv", "--out", out})
			grade(t, dir, args...).omits("attention").exits(0)
			readResults(t, out).hasOnlyScores(t, scores{
				"001": "100 100",
				"002": "50 0",
				"003": "missing 100",
				"004": "missing missing",
			})
		})
	}
}

func TestReports(t *testing.T) {
	t.Parallel()
	dir := newClassInEveryLayout(t)
	out := t.TempDir()
	grade(t, dir, "canvas.zip", "--roster", "roster.csv", "--out", out).exits(0)

	t.Run("feedback has Canvas's names", func(t *testing.T) {
		contains(t, read(t, out, "feedback.zip"), "견본_LATE_2_92_feedback.zip")
	})
	t.Run("feedback has Moodle's names", func(t *testing.T) {
		grade(t, dir, "moodle.zip", "--roster", "roster.csv", "--out", "moodle").exits(0)
		contains(t, read(t, dir, "moodle/feedback.zip"), "견본_1_assignsubmission_file/feedback.html")
	})
	t.Run("sources hold the latest attempt", func(t *testing.T) {
		contains(t, read(t, out, "sources/001/11/11.sh"), right)
	})
	t.Run("the CSV file keeps zeros and missing work", func(t *testing.T) {
		contains(t, read(t, out, "grades.csv"), "\uFEFFStudent,", "'003,Sample C,,missing,0,missing,AC,100,0,100,100,")
	})
	t.Run("the workbook keeps zeros and names", func(t *testing.T) {
		workbook := testenv.Must(excelize.OpenFile(out + "/grades.xlsx"))
		row := testenv.Must(workbook.GetRows("Sheet1"))[1]
		if row[0] != "001" || row[1] != "견본" {
			t.Errorf("got %v", row)
		}
	})
	t.Run("the results say what was judged", func(t *testing.T) {
		results := read(t, out, "results.json")
		contains(t, results, `"verdict":"SKIP","cpu_ms":null`, `"input_sha256"`, `"source_sha256"`, `"toolchain"`)
	})
	t.Run("feedback hides secret cases and other students", func(t *testing.T) {
		page := read(t, out, "feedback/002.html")
		contains(t, page, "secret case 1")
		omits(t, page, "hidden-", "7771", "15542", "Sample C")
	})
	t.Run("the staff sees secret cases", func(t *testing.T) {
		contains(t, read(t, out, "students/002.html"), "hidden-1", "secret-7771", "15542")
	})
}

const deadline = "time_zone: Asia/Seoul\ndeadline: 2026-03-20 23:59\n"

var canvasGradebook = lines(
	"Student,ID,SIS User ID,Quiz (7),Week 3 (8)",
	`"    Points Possible",,,5.00,10.00`,
	`"견본, A",1,001,3,`,
	"견본,2,002,=1+1,9",
	"D,4,004,,8",
	"C,3,003,,",
)

func TestPenaltiesDecisionsAndGradebooks(t *testing.T) {
	t.Parallel()
	dir := write(t, newClassInEveryLayout(t), files{
		"canvas.csv": canvasGradebook,
		"moodle.csv": lines(
			"Kennung;Name;Status;Bewertung;Bestwertung;Änderbar;Zuletzt;Bewertet;Kommentar",
			"Teilnehmer1;견본;ok;;20,00;Ja;2026년 3월 21일, 토요일, 오전 12:30;-;",
			"Teilnehmer2;견본;ok;;20,00;Ja;Friday, 20 March 2026, 11:59 PM;-;x",
			"Teilnehmer3;C;ok;;20,00;Ja;2026-03-01 10:00;-;",
		),
		"times.csv": lines(
			"Student,Time",
			"001,2026-03-20T15:00:00Z",
			"002,2026/3/2 9:00",
			"003,2026-03-01 10:00",
		),
	})
	for _, test := range []struct {
		name       string
		args       string
		assignment string
		scores     scores
		says       string
		// reports has a phrase for each file that must hold one.
		reports files
	}{
		{
			name:       "a penalty for each day begun",
			args:       "blackboard.zip",
			assignment: deadline + "late: {per_day: 10%}",
			scores:     scores{"002": "40 0", "003": "missing 100"},
			reports:    files{"grades.csv": "WA,50,10,40"},
		},
		{
			name:       "an extension",
			args:       "blackboard.zip",
			assignment: deadline + "late: {per_day: 10%}\nextensions: {002: 2026-03-21 23:59}",
			scores:     scores{"002": "45 0"},
			reports:    files{"feedback/002.html": "1 day late"},
		},
		{
			name:       "a flat penalty from Canvas's mark",
			args:       "canvas.zip",
			assignment: "late: {flat: 50%}",
			scores:     scores{"001": "100 100", "002": "25 0"},
		},
		{
			name:       "times from a sheet",
			args:       "folders",
			assignment: deadline + "late: {per_day: 50%}\ntimes: times.csv",
			scores:     scores{"001": "50 50", "002": "50 0"},
		},
		{
			name: "a void case and an override",
			args: "folders",
			assignment: lines(
				"void: [{problem: 11, case: hidden-1, reason: typo}]",
				"overrides: [{student: 004, problem: 22, score: 7, reason: by mail}]",
			),
			scores:  scores{"002": "66.666667 0", "003": "missing 100", "004": "missing 7"},
			reports: files{"index.html": "typo"},
		},
		{
			name:       "a forbidden word and a revealed failure",
			args:       "folders",
			assignment: "forbidden: [read]\nreveal: first-failure",
			says:       "22.sh:1 read",
			reports:    files{"feedback/002.html": "secret-7771"},
		},
		{
			name:   "Canvas's gradebook",
			args:   "canvas.zip --roster canvas.csv --column week3",
			scores: scores{"001": "100 100"},
			reports: files{"canvas.csv": lines(
				"Student,ID,SIS User ID,Week 3 (8)",
				`"    Points Possible",,,10.00`,
				`"견본, A",1,001,10.00`,
				"견본,2,002,2.50",
				"D,4,004,8",
				"C,3,003,5.00",
			)},
		},
		{
			name:       "Moodle's worksheet",
			args:       "moodle.zip --roster moodle.csv",
			assignment: deadline + "late: {per_day: 10%}",
			scores:     scores{"1": "90 90", "2": "50 0"},
			reports:    files{"moodle.csv": "Teilnehmer1,18.00,"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			out := t.TempDir()
			write(t, dir, files{"a.yaml": "roster: roster.csv\n" + test.assignment})
			args := append(strings.Fields(test.args), "--assignment", "a.yaml", "--out", out)
			grade(t, dir, args...).exits(0).says(test.says)
			readResults(t, out).hasScores(t, test.scores)
			for name, phrase := range test.reports {
				contains(t, read(t, out, name), phrase)
			}
		})
	}
}

func TestGradeRefuses(t *testing.T) {
	t.Parallel()
	dir := write(t, newClassInEveryLayout(t), files{
		"canvas.csv":      canvasGradebook,
		"daily.yaml":      deadline + "late: {per_day: 10%}",
		"mine/grades.csv": "mine",
	})
	t.Run("a daily penalty without times", func(t *testing.T) {
		grade(t, dir, "moodle.zip", "--assignment", "daily.yaml", "--out", "x").exits(2).says("needs to know when")
	})
	t.Run("a gradebook with several assignments", func(t *testing.T) {
		grade(t, dir, "canvas.zip", "--roster", "canvas.csv", "--out", "x").exits(2).says("--column")
	})
	t.Run("a folder with somebody's own files", func(t *testing.T) {
		grade(t, dir, "canvas.zip", "--out", "mine").exits(2).says("did not write")
	})
	t.Run("a source that is not there", func(t *testing.T) {
		grade(t, dir, "lost.zip", "--out", "x").exits(2).says("no such folder")
	})
}

// escapingTar holds a link to a file, and a right submission whose path leads out of the archive.
func escapingTar(t *testing.T, linkTo string) string {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	check(t, archive.WriteHeader(&tar.Header{Name: "11.sh", Typeflag: tar.TypeSymlink, Linkname: linkTo}))
	check(t, archive.WriteHeader(&tar.Header{Name: "../../../escaped/22.sh", Size: int64(len(right)), Mode: 0o644}))
	testenv.Must(archive.Write([]byte(right)))
	check(t, archive.Close())
	return data.String()
}

func TestBadUploadsAffectNobodyElse(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 3)
	write(t, dir, files{
		"in/a/11.sh":      right,
		"in/b/work.zip":   "PK\x03\x04broken",
		"in/c/work.tar":   escapingTar(t, dir+"/testcases/11/hidden-1.out"),
		"in/d/11.pdf":     "%PDF-",
		"in/e/11.sh":      strings.Repeat("#\n", 3<<20),
		"in/f/1.zip":      zipOf(files{"2.zip": zipOf(files{"3.zip": zipOf(files{"11.sh": right})})}),
		"in/g/11/x.sh":    right,
		"in/g/11/y.sh":    half,
		"in/h/mystery.sh": right,
		"late/b_22.sh":    right,
		"a.yaml": lines(
			"regrade_may_lower: false",
			"files:",
			"- {file: g/11/x.sh, problem: 11}",
			"- {file: h/mystery.sh, problem: 11}",
			"- {file: h/22.sh, ignore: true}",
		),
	})
	check(t, os.Symlink(dir+"/in/a/11.sh", dir+"/in/h/22.sh"))

	step(t, "each is listed with its reason", func(t *testing.T) {
		grade(t, dir, "in", "--out", "out").exits(0).says(
			"a link",
			"larger than 4 MiB",
			"more than 3 deep",
			"which file is the program",
			`- {file: FILE, problem: 11,`,
		)
		readResults(t, dir, "out").hasOnlyScores(t, scores{
			"a": "100 missing",
			"b": "not_judged not_judged",
			"c": "not_judged 100",
			"d": "not_judged missing",
			"e": "not_judged missing",
			"f": "not_judged not_judged",
			"g": "not_judged missing",
			"h": "not_judged not_judged",
		})
	})
	step(t, "the assignment file settles them", func(t *testing.T) {
		regrade := grade(t, dir, "in", "--out", "out", "--assignment", "a.yaml").exits(0)
		regrade.says("g, 11: not judged -> 100", "earlier reports")
		readResults(t, dir, "out").hasScores(t, scores{"g": "100 missing", "h": "100 not_judged"})
	})
	step(t, "a partial download changes only its own students, and a new case lowers no score", func(t *testing.T) {
		addCase(t, dir, "3")
		grade(t, dir, "late", "--out", "out", "--assignment", "a.yaml").exits(0)
		readResults(t, dir, "out").hasScores(t, scores{"a": "100 missing", "b": "not_judged 100"})
	})
	step(t, "by default a new case lowers a score", func(t *testing.T) {
		grade(t, dir, "late", "--out", "out", "--forget").exits(0)
		readResults(t, dir, "out").hasScores(t, scores{"a": "66.666667 missing"})
	})
	step(t, "stale cases are refused", func(t *testing.T) {
		write(t, dir, files{
			"problems/22/problem.yaml": "input: [{n: {int: 1..9999}}]",
			"reference/22/solution.sh": right,
		})
		grade(t, dir, "late", "--out", "out").says("is stale")
	})
}

func TestABrokenRuntimeCostsNoGrade(t *testing.T) {
	t.Parallel()
	runtime := t.TempDir()
	dir := write(t, newCourse(t, 2), files{
		"gavel.yaml": lines(
			"defaults: {time_limit: 5s, memory_limit: 64MB}",
			"languages:",
			"  sh:",
			"    extensions: [.sh]",
			"    starter: ':'",
			"    tools: {sh: {paths: ["+runtime+"]}}",
			"    run: '{sh} "+runtime+"/start {main}'",
		),
		"roster.csv": lines("Student,ID,SIS User ID,Week (1)", "Points Possible,,,10", "A,1,a,old"),
		"in/a/11.sh": right,
	})
	step(t, "the gradebook's cell stays", func(t *testing.T) {
		grade(t, dir, "in", "--roster", "roster.csv", "--out", "out").exits(3).says("not judged")
		contains(t, read(t, dir, "out/canvas.csv"), "A,1,a,old")
	})
	step(t, "after the repair the work is judged again", func(t *testing.T) {
		write(t, runtime, files{"start": `. "$1"`})
		grade(t, dir, "in", "--out", "out").exits(0)
		readResults(t, dir, "out").hasScores(t, scores{"a": "100 missing"})
	})
}

// BenchmarkGrade grades different shell scripts on ten cases each.
func BenchmarkGrade(b *testing.B) {
	for _, submissions := range []int{300, 3000} {
		b.Run(fmt.Sprint(submissions), func(b *testing.B) {
			dir := newCourse(b, 10)
			writeClass(b, dir, submissions/2, "")
			for b.Loop() {
				command := gradeCommand(dir, "class.zip", "--out", b.TempDir())
				run(b, command).exits(0)
				usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
				b.ReportMetric(float64(usage.Maxrss)/1024, "MiB")
			}
		})
	}
}
