package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/unicode/norm"

	"gavel/internal/testenv"
)

type files = map[string]string

const (
	right = "read n; echo $((2 * n))"
	half  = "read n; echo $((n % 2 ? 0 : 2 * n)); echo secret-$n >&2"
)

// newClassroom makes a course with two problems that double a number, and the shell as a quick language.
func newClassroom(t testing.TB, cases int) string {
	if runtime.GOOS != "linux" {
		testenv.Lacks(t, "Linux")
	}
	course := files{"gavel.yaml": "languages: {sh: {extensions: [.sh], run: 'sh {main}'}}\ndefaults: {time_limit: 5s, memory_limit: 64MB}"}
	for id, manifest := range (files{"11": "scoring: cases", "22": "files: ['twice*']"}) {
		course["problems/"+id+"/problem.yaml"] = manifest
		for i := range cases {
			name := fmt.Sprintf("testcases/%s/%s-%d", id, map[bool]string{true: "sample", false: "hidden"}[i == 0], i)
			course[name+".in"], course[name+".out"] = fmt.Sprint(7770+i), fmt.Sprint(2*(7770+i))
		}
	}
	return testenv.Write(t, t.TempDir(), course)
}

func zipOf(entries files) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		testenv.Must(testenv.Must(archive.Create(name)).Write([]byte(entries[name])))
	}
	_ = archive.Close()
	return data.String()
}

func gradeCommand(dir string, args ...string) *exec.Cmd {
	command := exec.Command("gavel", append([]string{"grade", "--problem", "11,22"}, args...)...)
	command.Dir = dir
	return command
}

// grades runs grade, and spells each student's final scores.
func grades(t testing.TB, dir string, args ...string) (spelt, printed string) {
	t.Helper()
	output, err := gradeCommand(dir, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
	var class struct {
		Results []struct {
			Student, Problem, Status string
			Final                    *float64 `json:"final_score"`
		}
	}
	if err := json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(dir, args[slices.Index(args, "--out")+1], "results.json"))), &class); err != nil {
		t.Fatal(err)
	}
	for _, r := range class.Results {
		if r.Problem == "11" {
			spelt += " " + r.Student + ":"
		}
		if r.Final != nil {
			r.Status = fmt.Sprint(*r.Final)
		}
		spelt += r.Status + ","
	}
	return strings.TrimSpace(spelt), strings.Join(strings.Fields(string(output)), " ")
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if unwanted, ok := strings.CutPrefix(want, "!"); strings.Contains(got, unwanted) == ok {
			t.Errorf("want %q in: %.3000s", want, got)
		}
	}
}

func readFile(dir, name string) string {
	return string(testenv.Must(os.ReadFile(filepath.Join(dir, name))))
}

const roster = "학번,이름,Username\n001,견본,u_1\n002,견본,u_2\n003,Sample C,v3\n004,Sample D,v4\n"

func TestEveryLayoutGivesTheSameGrades(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 5)
	cp949 := func(s string) string { return testenv.Must(korean.EUCKR.NewEncoder().String(s)) }
	testenv.Write(t, dir, files{
		"roster.csv": roster,
		"canvas.zip": zipOf(files{
			"견본_1_90_11.sh": half, "견본_1_100_11-1.sh": right, "견본_1_91_22.sh": right,
			"견본_LATE_2_92_hw.zip": zipOf(files{"hw/p11.sh": half, "hw/twice.sh": half, "__MACOSX/._p11.sh": "x"}), "sample_c_3_93_22.sh": right,
		}),
		"moodle.zip": zipOf(files{
			cp949("견본_1_assignsubmission_file/11.sh"): right, cp949("견본_1_assignsubmission_file/22.sh"): right,
			norm.NFD.String("견본_2_assignsubmission_file_/11.sh"): half, "견본_2_assignsubmission_file_/22.sh": half, "Sample C_3_assignsubmission_file_22.sh": right,
		}),
		"blackboard.zip": zipOf(files{
			"Week_3_u_1_attempt_2026-03-19-10-00-00_11.sh": half, "Week_3_u_1_attempt_2026-03-20-10-00-00_11.sh": right, "Week_3_u_1_attempt_2026-03-20-10-00-00_22.sh": right,
			"Week_3_u_1_attempt_2026-03-20-10-00-00.txt": "receipt", "Week_3_u_2_attempt_2026-03-22-00-00-01_11.sh": half,
			"Week_3_u_2_attempt_2026-03-22-00-00-01_22.sh": half, "Week_3_v3_attempt_2026-03-20-23-59-59_22.sh": right,
		}),
		"folders/001/11/main.sh": right, "folders/001/22/main.sh": right, "folders/001/.git/config": "", "folders/001/README.md": "",
		"problems/33/problem.yaml": "", "folders/001/33/main.sh": half, "folders/002/11.sh": half, "folders/002/22.sh": half, "folders/003/22.sh": right,
		"flat.zip":  zipOf(files{"week/001_11.sh": right, "week/001_22.sh": right, "week/11-002.sh": half, "week/002_22.sh": half, "week/003_22.sh": right}),
		"other.zip": zipOf(files{"견본(001)/11.sh": right, "견본(001)/22.sh": right, "견본(002)/11.sh": half, "견본(002)/22.sh": half, "C(003)/22.sh": right}),
	})
	const want = "001:100,100, 002:50,0, 003:missing,100, 004:missing,missing,"
	for _, source := range []string{"canvas.zip", "moodle.zip", "blackboard.zip", "folders", "flat.zip", "other.zip --pattern {name}({id})/{file}"} {
		got, printed := grades(t, dir, append(strings.Fields(source), "--roster", "roster.csv", "--out", "out-"+source[:4])...)
		contains(t, got+printed, want, "!attention")
	}
	contains(t, readFile(dir, "out-canv/feedback.zip"), "견본_LATE_2_92_feedback.html")
	contains(t, readFile(dir, "out-mood/feedback.zip"), "견본_1_assignsubmission_file/feedback.html")
	contains(t, readFile(dir, "out-canv/sources/001/11/11.sh"), right)
	contains(t, readFile(dir, "out-canv/grades.csv"), "\uFEFFStudent,", "'003,Sample C,,missing,0,missing,AC,100,0,100,100,")
	contains(t, readFile(dir, "out-canv/results.json"), `"verdict":"SKIP","cpu_ms":null`, `"input_sha256"`, `"source_sha256"`, `"toolchain"`)
	contains(t, readFile(dir, "out-canv/feedback/002.html"), "secret case 1", "!hidden", "!7771", "!15542", "!Sample C")
	contains(t, readFile(dir, "out-canv/students/002.html"), "hidden-1", "secret-7771", "15542")
	if got := testenv.Must(testenv.Must(excelize.OpenFile(dir + "/out-canv/grades.xlsx")).GetRows("Sheet1"))[1]; got[0] != "001" || got[1] != "견본" {
		t.Errorf("got %v", got)
	}

	// Penalties, decisions and gradebooks.
	const late = "time_zone: Asia/Seoul\ndeadline: 2026-03-20 23:59\n"
	canvas := "Student,ID,SIS User ID,Quiz (7),Week 3 (8)\n\"    Points Possible\",,,5.00,10.00\n\"견본, A\",1,001,3,\n견본,2,002,=1+1,9\nD,4,004,,8\nC,3,003,,\n"
	moodle := "Kennung;Name;Status;Bewertung;Bestwertung;Änderbar;Zuletzt;Kommentar\nTeilnehmer1;견본;ok;;20,00;Ja;2026년 3월 21일, 토요일, 오전 12:30;\n" +
		"Teilnehmer2;견본;ok;;20,00;Ja;Friday, 20 March 2026, 11:59 PM;x\nTeilnehmer3;C;ok;;20,00;Ja;2026-03-01 10:00;\n"
	for i, test := range []struct{ source, assignment, want, file, inFile string }{
		{"blackboard.zip", late + "late: {per_day: 10%}", "002:40,0, 003:missing,100,", "grades.csv", "WA,50,10,40"},
		{"blackboard.zip", late + "late: {per_day: 10%}\nextensions: {002: 2026-03-21 23:59}", "002:45,0,", "feedback/002.html", "1 day late"},
		{"canvas.zip", "late: {flat: 50%}", "001:100,100, 002:25,0,", "", ""},
		{"folders", late + "late: {per_day: 50%}\ntimes: times.csv", "001:50,50, 002:50,0,", "", ""},
		{"folders", "void: [{problem: 11, case: hidden-1, reason: typo}]\noverrides: [{student: 004, problem: 22, score: 7, reason: by mail}]", "002:66.666667,0, 003:missing,100, 004:missing,7,", "index.html", "typo"},
		{"folders", "forbidden: [read]\nreveal: first-failure", "22.sh:1 read", "feedback/002.html", "secret-7771"},
		{"canvas.zip --roster canvas.csv --column week3", "", "001:100,100,", "canvas.csv", strings.NewReplacer("3,\n", "3,10.00\n", ",9\n", ",2.50\n", "003,,", "003,,5.00").Replace(canvas)},
		{"moodle.zip --roster moodle.csv", late + "late: {per_day: 10%}", "1:90,90, 2:50,0,", "moodle.csv", "Teilnehmer1;견본;ok;18,00;20,00;Ja"},
	} {
		testenv.Write(t, dir, files{
			"a.yaml": "roster: roster.csv\n" + test.assignment, "canvas.csv": canvas, "moodle.csv": moodle,
			"times.csv": "Student,Time\n001,2026-03-20T15:00:00Z\n002,2026/3/2 9:00\n003,2026-03-01 10:00\n",
		})
		out := fmt.Sprint("case-", i)
		got, printed := grades(t, dir, append(strings.Fields(test.source), "--assignment", "a.yaml", "--out", out)...)
		contains(t, got+printed, test.want)
		contains(t, readFile(dir, out+"/"+cmp.Or(test.file, "grades.csv")), test.inFile)
	}
	for args, want := range map[string]string{
		"canvas.zip --assignment daily.yaml --out x": "needs to know when", "canvas.zip --roster canvas.csv --out x": "--column",
		"canvas.zip --out mine": "did not write", "lost.zip --out x": "no such folder",
	} {
		testenv.Write(t, dir, files{"daily.yaml": late + "late: {per_day: 10%}", "mine/grades.csv": "mine"})
		command := gradeCommand(dir, strings.Fields(args)...)
		output, _ := command.CombinedOutput()
		contains(t, fmt.Sprint(string(output), command.ProcessState.ExitCode()), want, "\n2")
	}
}

func TestBadUploadsAffectNobodyElse(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 3)
	var escaping bytes.Buffer
	archive := tar.NewWriter(&escaping)
	_ = archive.WriteHeader(&tar.Header{Name: "11.sh", Typeflag: tar.TypeSymlink, Linkname: dir + "/testcases/11/hidden-1.out"})
	_ = archive.WriteHeader(&tar.Header{Name: "../../../escaped/22.sh", Size: int64(len(right)), Mode: 0o644})
	_, _ = archive.Write([]byte(right))
	_ = archive.Close()
	testenv.Write(t, dir, files{
		"in/a/11.sh": right, "in/b/work.zip": "PK\x03\x04broken", "in/c/work.tar": escaping.String(), "in/d/11.pdf": "%PDF-", "in/e/11.sh": strings.Repeat("#\n", 3<<20),
		"in/f/1.zip": zipOf(files{"2.zip": zipOf(files{"3.zip": zipOf(files{"11.sh": right})})}), "in/g/11/x.sh": right, "in/g/11/y.sh": half, "in/h/mystery.sh": right,
	})
	if err := os.Symlink(dir+"/in/a/11.sh", dir+"/in/h/22.sh"); err != nil {
		t.Fatal(err)
	}
	got, printed := grades(t, dir, "in", "--out", "out")
	contains(t, got+printed, "a:100,missing, b:not_judged,not_judged, c:not_judged,100, d:not_judged,missing, e:not_judged,missing, f:not_judged,not_judged, g:not_judged,missing, h:not_judged,not_judged,",
		"a link", "larger than 4 MiB", "more than 3 deep", "which file is the program", `- {file: "g/11/x.sh", problem: 11}`)
	testenv.Write(t, dir, files{"a.yaml": "regrade_may_lower: false\nfiles:\n- {file: g/11/x.sh, problem: 11}\n- {file: h/mystery.sh, problem: 11}\n- {file: h/22.sh, ignore: true}", "late/b_22.sh": right})
	got, printed = grades(t, dir, "in", "--out", "out", "--assignment", "a.yaml")
	contains(t, got+printed, "g:100,missing, h:100,missing,", "g, 11: not judged -> 100", "earlier reports")

	// A partial download changes only its own students, and a new case may not lower a score.
	testenv.Write(t, dir, files{"testcases/11/new.in": "1", "testcases/11/new.out": "3"})
	got, _ = grades(t, dir, "late", "--out", "out", "--assignment", "a.yaml")
	contains(t, got, "a:100,missing, b:not_judged,100,")
	got, _ = grades(t, dir, "late", "--out", "out")
	contains(t, got, "a:66.666667,missing,")

	testenv.Write(t, dir, files{"problems/22/problem.yaml": "input: [{n: {int: 1..9999}}]", "reference/22/solution.sh": right})
	output, _ := gradeCommand(dir, "late", "--out", "out").CombinedOutput()
	contains(t, string(output), "is stale")
}

func TestABrokenRuntimeCostsNoGrade(t *testing.T) {
	t.Parallel()
	dir, runtime := newClassroom(t, 2), t.TempDir()
	testenv.Write(t, dir, files{
		"gavel.yaml": "defaults: {time_limit: 5s, memory_limit: 64MB}\nlanguages: {sh: {extensions: [.sh], starter: ':', tools: {sh: {paths: [" + runtime + "]}}, run: '{sh} " + runtime + "/start {main}'}}",
		"roster.csv": "Student,ID,SIS User ID,Week (1)\nPoints Possible,,,10\nA,1,a,old\n", "in/a/11.sh": right,
	})
	command := gradeCommand(dir, "in", "--roster", "roster.csv", "--out", "out")
	output, _ := command.CombinedOutput()
	contains(t, fmt.Sprint(string(output), command.ProcessState.ExitCode(), readFile(dir, "out/canvas.csv")), "not judged", "\n3", "A,1,a,old")
	testenv.Write(t, runtime, files{"start": `. "$1"`})
	got, _ := grades(t, dir, "in", "--out", "out")
	contains(t, got, "a:100,missing,")
}

func writeClass(t testing.TB, dir string, students int, prefix string) {
	class := files{}
	for i := range students {
		for j, id := range []string{"11", "22"} {
			class[fmt.Sprintf("%05d/%s.sh", i, id)] = fmt.Sprintf("# %d\n%s%s", i, prefix, []string{right, right, half}[(i+j)%3])
		}
	}
	testenv.Write(t, dir, files{"class.zip": zipOf(class)})
}

func TestGradingResumesAfterKills(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 6)
	writeClass(t, dir, 25, "i=0; while [ $((i+=1)) -lt 3000 ]; do :; done\n")
	started := time.Now()
	want, _ := grades(t, dir, "class.zip", "--out", "unbroken")
	whole, random, killed := time.Since(started), rand.New(rand.NewPCG(7, 7)), 0
	for killed < 20 {
		command := gradeCommand(dir, "class.zip", "--out", "broken")
		command.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(time.Duration(random.Int64N(int64(whole/4))), func() { _ = command.Process.Kill() })
		if _ = command.Wait(); command.ProcessState.ExitCode() > 0 {
			t.Fatalf("a resumed run ended with %v", command.ProcessState)
		} else if !timer.Stop() {
			killed++
		}
	}
	if got, _ := grades(t, dir, "class.zip", "--out", "broken"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	before := readFile(dir, "broken/.gavel/journal.jsonl")
	if grades(t, dir, "class.zip", "--out", "broken"); before == "" || readFile(dir, "broken/.gavel/journal.jsonl") != before {
		t.Error("cases that had finished ran again")
	}
}

func TestReportInChromium(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("chromium"); err != nil {
		testenv.Lacks(t, err)
	}
	const markup = `<img src=x onerror=document.title='hacked'>`
	dir := newClassroom(t, 3)
	testenv.Write(t, dir, files{
		"roster.csv": "ID,Name\na," + markup + "\nb,=1+1\nc,C\n", "in/a/11.sh": "echo \"</pre><script>document.title='hacked'</script>\" >&2; echo \"" + markup + `"`,
		"in/b/11.sh": right, "in/c/11.sh": half, "in/c/" + markup + ".pdf": "",
	})
	grades(t, dir, "in", "--roster", "roster.csv", "--out", "out")
	contains(t, readFile(dir, "out/grades.csv"), ",'=1+1,")
	const shown = `[...document.querySelectorAll("#grades tbody tr:not([hidden]) a")].map((a) => a.textContent).join("")`
	for page, test := range map[string]struct{ script, want string }{
		"index.html": {`const title = document.querySelectorAll("th")[2], search = document.getElementById("search");
			title.click(); title.click(); found += ` + shown + `; search.value = "wa"; search.dispatchEvent(new Event("input")); found += " " + ` + shown, "bca ca"},
		"students/a.html": {`found += document.body.textContent.split("hacked").length > 4`, "true"},
		"feedback/a.html": {`found += document.querySelectorAll("ol.source li").length`, "1"},
	} {
		probe := strings.Replace(page, ".html", "-probe.html", 1)
		testenv.Write(t, dir+"/out", files{probe: readFile(dir+"/out", page) + `<script>addEventListener("load", () => { let found = ""; ` + test.script +
			`; document.body.textContent = "found " + found + " with " + document.images.length + " pictures, " + (document.title === "hacked"); })</script>`})
		args := []string{"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--user-data-dir=" + t.TempDir(), "--dump-dom"}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		contains(t, string(testenv.Must(exec.Command("chromium", append(args, "file://"+dir+"/out/"+probe)...).Output())), "found "+test.want+" with 0 pictures, false")
	}
}

// BenchmarkGrade grades different shell scripts on ten cases each.
func BenchmarkGrade(b *testing.B) {
	for _, submissions := range []int{300, 3000} {
		b.Run(fmt.Sprint(submissions), func(b *testing.B) {
			dir := newClassroom(b, 10)
			writeClass(b, dir, submissions/2, "")
			for b.Loop() {
				command := gradeCommand(dir, "class.zip", "--out", b.TempDir())
				if output, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, output)
				}
				usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
				b.ReportMetric(float64(usage.Maxrss)/1024, "MiB")
			}
		})
	}
}
