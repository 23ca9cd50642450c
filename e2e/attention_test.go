package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// attentionResults is what results.json says of the files, and of what needs a person.
type attentionResults struct {
	Files     []struct{ Path, Student, Problem, Decision, Reason string }
	Attention []struct {
		Student, Problem, Case, Reason string
		Dispute                        struct {
			Input       string
			Shrunk      bool
			KeyAnswer   string `json:"key_answer"`
			ClassAnswer string `json:"class_answer"`
		}
	}
}

func readAttention(t *testing.T, dir string) (class attentionResults) {
	t.Helper()
	decode(t, read(t, dir, "out/results.json"), &class)
	return class
}

var printedBlock = regexp.MustCompile(`(?s)fill in any capitals:\n(.*?)\n\n`)

// block is the YAML that a grading printed to be pasted.
func (o outcome) block() string {
	o.t.Helper()
	found := printedBlock.FindStringSubmatch(o.stdout)
	if found == nil {
		o.t.Fatalf("there is no block in: %s", o.stdout)
	}
	return found[1] + "\n"
}

func TestEveryFileIsAccountedFor(t *testing.T) {
	t.Parallel()
	const assignment = "roster: in/roster.csv\nfiles:\n- {file: a/old.sh, ignore: true}\n"
	dir := write(t, newCourse(t, 2), files{
		"in/a.yaml":        "",
		"in/roster.csv":    "ID\na\nb\nc\n",
		"a.yaml":           assignment,
		"in/a/11.sh":       right,
		"in/a/old.sh":      half,
		"in/a/.git/config": "",
		"in/a/report.pdf":  "",
		"in/b/mystery.sh":  right,
		"in/b/report.pdf":  "",
		"in/guest/22.sh":   right,
	})
	args := []string{"in", "--assignment", "a.yaml", "--out", "out"}
	step(t, "a dry run gives each reason", func(t *testing.T) {
		grade(t, dir, append(args, "--dry-run")...).exits(0).says(
			"Ignored, since it is hidden, or a system or an editor made it: a/.git",
			"Ignored, since it is the staff's own, or gavel's output: roster.csv",
			"For attention, since it is not source code in a language that the course has: a/report.pdf b/report.pdf",
		)
		if exists(dir, "out") {
			t.Error("it wrote something")
		}
	})
	var block string
	step(t, "so do the results and the report", func(t *testing.T) {
		block = grade(t, dir, args...).exits(0).block()
		decisions := ""
		for _, file := range readAttention(t, dir).Files {
			decisions += fmt.Sprintf("%s %s, ", file.Path, file.Decision)
		}
		const want = "a.yaml attention, roster.csv ignored, a/.git ignored, a/11.sh graded, a/old.sh ignored, " +
			"a/report.pdf attention, b/mystery.sh attention, b/report.pdf attention, guest/22.sh graded, "
		if decisions != want {
			t.Errorf("got %s", decisions)
		}
		contains(t, read(t, dir, "out/index.html"), "Every file (9)", "a/old.sh", "the assignment file says to ignore it")
	})
	step(t, "the block is refused until it is filled in", func(t *testing.T) {
		write(t, dir, files{"a.yaml": assignment + block})
		grade(t, dir, args...).exits(2).says("a.yaml:5", "in place of STUDENT")
	})
	step(t, "pasted at the end, it settles everything", func(t *testing.T) {
		filled := strings.NewReplacer("student: STUDENT", "ignore: true", "STUDENT", "c", "PROBLEM", "22").Replace(block)
		write(t, dir, files{"a.yaml": assignment + filled})
		grade(t, dir, args...).exits(0).omits("attention")
		readResults(t, dir, "out").hasOnlyScores(t, scores{"a": "100 missing", "b": "missing 100", "c": "missing 100"})
	})
}

func TestAnOutputFolderInsideTheDownload(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{"class/a/11.sh": right})
	for range 2 {
		grade(t, dir, "class", "--out", "class/week3").exits(0).omits("attention")
	}
	readResults(t, dir, "class/week3").hasOnlyScores(t, scores{"a": "100 missing"})
}

// newClassWithAWrongKey has a solver that is wrong from 50 on, and three programs that repeat its mistake.
func newClassWithAWrongKey(t *testing.T) string {
	const wrong = "read n; echo $((n < 50 ? 2 * n : n))"
	class := files{
		"gavel.yaml":                  "languages: {sh: {extensions: [.sh], run: 'sh {main}'}}\n",
		"problems/twice/problem.yaml": "time_limit: 5s\nmemory_limit: 64MB\ninput: [{n: {int: 1..1000}}]\n",
		"reference/twice/solution.sh": wrong,
		"testcases/twice/sample.in":   "21",
	}
	for i := range 20 {
		program := right
		if i < 3 {
			program = wrong
		}
		class[fmt.Sprintf("in/%d/main.sh", 100+i)] = fmt.Sprintf("# %d\n%s", i, program)
	}
	require(t)
	dir := write(t, t.TempDir(), class)
	gavel(t, dir, "gen").exits(0)
	return dir
}

func TestTheClassChecksTheAnswerKey(t *testing.T) {
	t.Parallel()
	dir := newClassWithAWrongKey(t)
	grade := func(t *testing.T, more ...string) outcome {
		return gavel(t, dir, append([]string{"grade", "in", "--problem", "twice"}, more...)...).exits(0)
	}
	var block string
	step(t, "the key is questioned, and no score changes", func(t *testing.T) {
		block = grade(t, "--out", "out").says("17 different programs agree on another output, and 3 pass").block()
		readResults(t, dir, "out").hasScores(t, scores{"100": "100", "119": "0"})
		items := readAttention(t, dir).Attention
		item := items[0]
		var input, key, class int
		_, err := fmt.Sscan(item.Dispute.Input+" "+item.Dispute.KeyAnswer+" "+item.Dispute.ClassAnswer, &input, &key, &class)
		if err != nil || len(items) != 1 || item.Problem != "twice" || item.Case == "" || input < 50 || key != input || class != 2*input {
			t.Errorf("got %+v", item)
		}
	})
	step(t, "merged shards question it too", func(t *testing.T) {
		grade(t, "--out", "s1", "--shard", "1/2").omits("answer key")
		grade(t, "--out", "s2", "--shard", "2/2")
		gavel(t, dir, "merge", "s1", "s2", "--out", "merged").exits(0).says("17 different programs agree")
	})
	block = strings.ReplaceAll(block, "REASON", "checked")
	step(t, "the block is refused until a person has chosen", func(t *testing.T) {
		write(t, dir, files{"a.yaml": block})
		gavel(t, dir, "grade", "--out", "out", "--assignment", "a.yaml").exits(2).says("a.yaml:1", "in place of VOID_OR_CONFIRMED")
	})
	step(t, "it voids every such case at once", func(t *testing.T) {
		write(t, dir, files{"a.yaml": strings.Replace(block, "VOID_OR_CONFIRMED:", "void:", 1)})
		grade(t, "--out", "out", "--assignment", "a.yaml").omits("attention")
		readResults(t, dir, "out").hasScores(t, scores{"100": "100", "119": "100"})
	})
	step(t, "or confirms them", func(t *testing.T) {
		write(t, dir, files{"a.yaml": strings.Replace(block, "VOID_OR_CONFIRMED:", "confirmed:", 1)})
		grade(t, "--out", "out", "--assignment", "a.yaml").omits("attention")
		readResults(t, dir, "out").hasScores(t, scores{"119": "0"})
	})
}

func TestCopiesAndHardCodedOutputsAreListed(t *testing.T) {
	t.Parallel()
	long := "# This reads a number from standard input, and prints its double on a line of its own.\n" + right
	dir := write(t, newCourse(t, 3), files{
		"in/a/11.sh": long,
		"in/b/11.sh": "\n  " + long,
		"in/c/11.sh": "echo 15540",
	})
	block := grade(t, dir, "in", "--out", "out").exits(0).says("came from a, b", "has the output of sample-0").block()
	write(t, dir, files{"a.yaml": strings.ReplaceAll(block, "REASON", "seen")})
	grade(t, dir, "in", "--out", "out", "--assignment", "a.yaml").exits(0).omits("attention")
}

func TestEachStepOfAScoreCanBeUndone(t *testing.T) {
	t.Parallel()
	const base = deadline + "regrade_may_lower: false\ntimes: times.csv\n"
	dir := write(t, newCourse(t, 2), files{
		"in/0101/11.sh": right,
		"in/0102/11.sh": right,
		"times.csv":     "Student,Time\n101,2026-03-21 00:00:00\n102,2026-03-20 23:59:59.400\n",
	})
	gradeWith := func(t *testing.T, more string) outcome {
		write(t, dir, files{"a.yaml": base + more})
		return grade(t, dir, "in", "--out", "out", "--assignment", "a.yaml")
	}
	step(t, "an override above the points is refused", func(t *testing.T) {
		gradeWith(t, "overrides: [{student: 0101, problem: 11, score: 600, reason: slip}]").exits(2).says("a.yaml:5", "bonus")
	})
	step(t, "unless it is a bonus", func(t *testing.T) {
		graded := gradeWith(t, "overrides: [{student: 0101, problem: 11, score: 110, bonus: true, reason: extra}]")
		graded.exits(0).says("Deadline: Friday 20 March 2026, 23:59:59 (UTC+09:00)")
		readResults(t, dir, "out").hasScores(t, scores{"0101": "110 missing"})
	})
	step(t, "without it, the floor is the earlier judged score, less the penalty", func(t *testing.T) {
		addCase(t, dir, "3")
		gradeWith(t, "late: {flat: 10%}").exits(0)
		readResults(t, dir, "out").hasScores(t, scores{"0101": "90 missing", "0102": "100 missing"})
		contains(t, read(t, dir, "out/feedback/0101.html"), "judged: 50; 1 day late, less a penalty of 10%: 45; an earlier")
	})
	step(t, "a time that is lacking names the row that found nobody", func(t *testing.T) {
		write(t, dir, files{"times.csv": "Student,Time\n101,2026-03-01 10:00\n1O2,2026-03-01 10:00\n"})
		gradeWith(t, "late: {flat: 10%}").exits(0).says("0102: 0102/11.sh: the penalty needs to know", `times.csv:3: the class has no student "1O2"`)
		readResults(t, dir, "out").hasScores(t, scores{"0101": "100 missing", "0102": "held missing"})
	})
}

func TestAWorksheetInAnotherLanguage(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{
		"in/Sample A_101_assignsubmission_file/11.sh": right,
		"sheet.csv": lines(
			"ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet",
			`Teilnehmer/in101,Sample A,Abgegeben,,20,Ja,"Samstag, 21. März 2026, 23:10",-`,
		),
	})
	for late, want := range map[string]string{"lms": "in101,10.00,", "{flat: 50%}": "in101,5.00,"} {
		write(t, dir, files{"a.yaml": deadline + "late: " + late})
		grade(t, dir, "in", "--roster", "sheet.csv", "--assignment", "a.yaml", "--out", "out").exits(0)
		contains(t, read(t, dir, "out/moodle.csv"), want)
	}
}

func TestDamagedState(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{"in/a/11.sh": right})
	grade(t, dir, "in", "--out", "out").exits(0)
	step(t, "a changed line of the journal is run again", func(t *testing.T) {
		journal := strings.ReplaceAll(readJournal(t, dir, "out"), `"AC"`, `"AD"`)
		write(t, dir, files{"out/.gavel/journal.jsonl": journal})
		grade(t, dir, "in", "--out", "out").exits(0).omits("AD")
		readResults(t, dir, "out").hasScores(t, scores{"a": "100 missing"})
	})
	step(t, "a lost student is an error", func(t *testing.T) {
		write(t, dir, files{"out/.gavel/students.json": `{"schema":1,"students":{"a":null}}`})
		grade(t, dir, "in", "--out", "out").exits(2).says("students.json: student a is lost from it; restore it")
	})
}
