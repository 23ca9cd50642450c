package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	rightDouble = "print(2 * int(input()))\n"
	rightSquare = "print(int(input()) ** 2)\n"
	// smallDouble passes only the sample.
	smallDouble = "print(2 * int(input()) % 100)\n"
)

// newOnlineCourse has the problems double and square, in Python. Their secret input is 7654321.
func newOnlineCourse(t *testing.T) string {
	require(t, "python3")
	course := files{"gavel.yaml": "name: Sample\n"}
	for id, answers := range map[string][3]string{"double": {"6", "15308642", rightDouble}, "square": {"9", "58588629971041", rightSquare}} {
		course["problems/"+id+"/problem.yaml"] = lines("time_limit: 2s", "memory_limit: 128MB", "languages: python")
		course["testcases/"+id+"/sample-1.in"], course["testcases/"+id+"/sample-1.out"] = "3\n", answers[0]+"\n"
		course["testcases/"+id+"/large.in"], course["testcases/"+id+"/large.out"] = "7654321\n", answers[1]+"\n"
	}
	return write(t, t.TempDir(), course)
}

// A desk is where the staff grade one assignment of a school.
type desk struct {
	*school
	t   *testing.T
	dir string
}

func newDesk(t *testing.T, system string, size int, settings ...string) desk {
	d := desk{school: newSchool(t, system, size), t: t, dir: newOnlineCourse(t)}
	write(t, d.dir, files{"week3.yaml": lines(append(settings, "problems: {double: 60, square: 40}", fmt.Sprintf("sources: [{%s: %q}]", system, d.page))...)})
	return d
}

func (d desk) tokenVariable() string { return "GAVEL_" + strings.ToUpper(d.system) + "_TOKEN" }

func (d desk) run(command string) outcome {
	d.t.Helper()
	return shell(d.t, d.dir, command, d.tokenVariable()+"="+standInToken).omits(standInToken)
}

func (d desk) grade() outcome {
	d.t.Helper()
	return d.run("gavel grade --assignment week3.yaml --out week3").exits(0)
}

func (d desk) publish(flags string) outcome {
	d.t.Helper()
	return d.run("gavel publish --out week3 " + flags)
}

func (d desk) decide(line string) {
	write(d.t, d.dir, files{"week3.yaml": read(d.t, d.dir, "week3.yaml") + line + "\n"})
}

func (d desk) hasGrades(want string) {
	d.t.Helper()
	if got := d.grades(); got != want {
		d.t.Fatalf("the grades there are %s, want %s", got, want)
	}
}

// isQuiet fails if some commands download or write anything.
func (d desk) isQuiet(commands func()) {
	d.t.Helper()
	downloads, writes, stored := d.downloads, d.writes, len(d.stored)
	commands()
	if d.downloads != downloads || d.writes != writes || len(d.stored) != stored {
		d.t.Fatalf("it made %d downloads, %d writes and %d uploads", d.downloads-downloads, d.writes-writes, len(d.stored)-stored)
	}
}

func forEachLMS(t *testing.T, test func(t *testing.T, system string)) {
	t.Parallel()
	for _, system := range []string{"canvas", "moodle"} {
		t.Run(system, func(t *testing.T) {
			t.Parallel()
			test(t, system)
		})
	}
}

var bothRight = files{"double.py": rightDouble, "square.py": rightSquare}

func TestAWeekInAnLMS(t *testing.T) {
	forEachLMS(t, func(t *testing.T, system string) {
		d := newDesk(t, system, 7, "late: {per_day: 10%}")
		d.handIn(0, -30, files{"double.py": smallDouble, "square.py": rightSquare})
		d.handIn(1, -20, files{"homework.py": rightDouble})

		d.grade().says("Deadline: Friday 20 March 2026, 14:59:59", "gavel publish --out week3").omits("To upload")
		d.isQuiet(func() { d.publish("--feedback-only").exits(0).says("1 to send", "add --yes") })
		d.publish("--feedback-only --yes").exits(0).says("1 sent", "Held back: 20260002: the work needs attention")
		d.hasGrades("- - - - - - -")
		contains(t, d.pupils[0].feedback(), "wrong answer")
		omits(t, d.pupils[0].feedback(), "7654321", "15308642")
		d.isQuiet(func() {
			d.run("gavel publish --out week3 --feedback-only --yes").exits(0).says("1 up to date")
		})
		// A folder that starts from nothing, as a scheduled run's does, sends nothing again.
		d.run("gavel grade --assignment week3.yaml --out ci/week3").exits(0)
		d.isQuiet(func() { d.run("gavel publish --out ci/week3 --feedback-only --yes").exits(0) })

		d.handIn(0, -1, files{"double.py": rightDouble})
		d.handIn(2, 30, bothRight)
		d.pupils[3].due = d.due.AddDate(0, 0, 2)
		d.handIn(3, 30, bothRight)
		d.handIn(4, -5, files{"double.py": rightDouble})
		d.handIn(4, 1, bothRight)
		d.handIn(5, -5, bothRight)
		d.pupils[5].grade, d.pupils[5].comment = new(12.5), "<p>Seen in person.</p>"
		d.publish("--yes").exits(0).says("20260001", "the work has changed since it was graded")
		d.decide(`files: [{file: 20260002/1/homework.py, problem: double}]`)
		d.publish("--yes").exits(2).says("week3.yaml: it has changed since the last grading")
		d.grade()
		d.publish("--yes").exits(0).says("5 sent", `20260006: a person has set the grade to 12.5, and gavel has 50`, "1 with nothing handed in")
		d.hasGrades("50 30 40 50 48 12.5 -")
		if system == "canvas" && d.pupils[0].attached[1].attempt != 2 {
			t.Error("the feedback is not with the attempt that it is about")
		}
		d.isQuiet(func() {
			d.grade()
			d.publish("--yes").exits(0).says("5 up to date")
		})

		d.pupils[1].grade = new(33.0)
		d.pupils[4].grade = nil
		for _, student := range []string{"20260002", "20260003", "20260005"} {
			d.decide("overrides: [{student: " + student + ", problem: square, score: 20, reason: an appeal}]")
		}
		d.decide("replace_grades: [{student: 20260006, grade: 12.5}]")
		d.isQuiet(func() {
			shell(t, d.dir, "gavel grade --out week3").exits(0).says("anything newer is not fetched", d.tokenVariable(), "20260003, square: 32 -> 20")
		})
		d.publish("--yes").exits(0).says("40 -> 34", "20260002: a person has set the grade to 33", "20260005: a person has removed")
		d.hasGrades("50 33 34 50 - 50 -")
		contains(t, d.pupils[2].feedback(), "an appeal")
		contains(t, d.pupils[5].feedback(), "Seen in person", "accepted")
		for name, text := range readTree(t, d.dir, "week3") {
			if strings.Contains(text, standInToken) {
				t.Errorf("%s holds the token", name)
			}
		}
	})
}

func TestGroupsInAnLMS(t *testing.T) {
	forEachLMS(t, func(t *testing.T, system string) {
		d := newDesk(t, system, 4, "rubric: {style: 25}")
		d.forGroups = true
		for i, p := range d.pupils {
			p.group = 1 + i/2
		}
		d.handIn(0, -1, bothRight)
		d.handIn(2, -1, files{"double.py": rightDouble})
		d.grade().omits("attention")
		contains(t, read(t, d.dir, "week3/results.json"), "Team 1/1/double.py")
		d.publish("--yes").exits(0).says("4 held back", "not fully marked")
		d.publish("--feedback-only --yes").exits(0).says("4 sent")

		write(t, d.dir, files{"week3/marks.csv": lines("student,item,points", "20260001,style,25", "20260002,style,25", "20260003,style,20", "20260004,style,15")})
		d.publish("--yes").exits(2).says("marks.csv: it has changed")
		d.grade()
		if published := d.publish("--yes").exits(0); system == "canvas" {
			published.says("20260003, 20260004: one grade goes to the whole group")
			d.hasGrades("50 50 - -")
			d.individually = true
			d.publish("--yes").exits(0)
		}
		d.hasGrades("50 50 32 30")
	})
}

func TestPublishingSurvivesFailures(t *testing.T) {
	forEachLMS(t, func(t *testing.T, system string) {
		d := newDesk(t, system, 23)
		for i := range d.pupils {
			d.handIn(i, -1, files{"double.py": rightDouble})
		}
		down := func(w http.ResponseWriter) bool {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		}
		shell(t, d.dir, "gavel grade --assignment week3.yaml --out week3").exits(2).says("set " + d.tokenVariable())
		shell(t, d.dir, "gavel grade --assignment week3.yaml --out week3", d.tokenVariable()+"=another0secret").exits(2).
			says("week3.yaml:2", d.tokenVariable()).omits("another0secret")

		d.before = func(w http.ResponseWriter, _ string, _ *pupil) bool { return d.downloads >= 10 && down(w) }
		d.run("gavel grade --assignment week3.yaml --out week3").exits(3).says("503", "again later")
		d.before = func(w http.ResponseWriter, _ string, _ *pupil) bool {
			answer(w, object{"errorcode": "accessexception"})
			return true
		}
		d.run("gavel grade --assignment week3.yaml --out week3").exits(2).says("it refused", "double.py", "needs")
		d.before = nil
		// The downloads that were under way at the failure are made again.
		if d.grade(); d.downloads > 23+3 {
			t.Errorf("it made %d downloads of 23 files", d.downloads)
		}

		d.before = func(w http.ResponseWriter, what string, _ *pupil) bool {
			return what == "write" && d.writes >= 5 && down(w)
		}
		d.publish("--yes").exits(3).says("5 sent and read back", "FAILED", "503")
		d.before = nil

		killed, resume := make(chan bool), make(chan bool)
		d.after = func(*pupil) {
			if d.writes == 11 {
				killed <- true
				<-resume
			}
		}
		running := launch(t, commandIn(d.dir, "gavel", "publish", "--out", "week3", "--yes"), d.tokenVariable()+"="+standInToken)
		<-killed
		running.kill()
		close(resume)

		deaf := d.pupils[22]
		deaf.isDeaf = true
		d.publish("--yes").exits(3).says("FAILED: 20260023: 30 was sent, and the grade there is empty", "did not arrive")
		deaf.isDeaf, deaf.saves = false, 0
		d.publish("--yes").exits(0).says("1 sent", "22 up to date")
		for _, p := range d.pupils {
			if p.saves != 1 || len(p.attached) != 1 || *p.grade != 30 {
				t.Errorf("%s has %d saves, %d pages and the grade %v", p.number, p.saves, len(p.attached), *p.grade)
			}
		}
		// Even the grades whose arrival gavel never saw are its own.
		write(t, d.dir, files{"week3.yaml": strings.Replace(read(t, d.dir, "week3.yaml"), "double: 60", "double: 40", 1)})
		d.grade()
		d.publish("--yes").exits(0).says("23 sent")
	})
}

func TestWhatMoodleWouldLoseIsKept(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "moodle", 4)
	for i := range d.pupils {
		d.handIn(i, -1, bothRight).isDraft = i == 1
	}
	d.pupils[0].attached = []*storedFile{d.store(storedFile{name: "notes.txt", text: "from a tutor"})}
	d.pupils[2].isLocked = true
	d.decide("overrides: [{student: 20260004, problem: double, score: 70, bonus: true, reason: elegant}]")
	d.grade().says("it is a draft that was never submitted")
	d.publish("--yes").exits(0).says("20260003: the grade is locked or overridden", "20260004: 55 is above the maximum of 50")
	d.hasGrades("50 - - -")
	contains(t, d.pupils[0].feedback(), "from a tutor", "accepted")

	d.commentsOnly, d.pupils[1].attempts[0].isDraft, d.pupils[1].comment = true, false, "<p>Well done.</p>"
	d.pupils[0].attempts[0].files = nil
	d.grade().says("20260001: 20260001: it has been removed from Moodle")
	d.publish("--yes").exits(0).says("gavel's earlier grade is still there")
	d.handIn(1, 0, files{"double.py": smallDouble})
	d.grade()
	d.publish("--yes").exits(0)
	d.hasGrades("50 20 - -")
	if comment := d.pupils[1].comment; !strings.HasPrefix(comment, "<p>Well done.</p><pre") || strings.Count(comment, "<pre") != 1 || !strings.Contains(comment, "WA") {
		t.Errorf("the comment is %s", comment)
	}
}

func TestASecondRunOfALargeClassMovesNothing(t *testing.T) {
	forEachLMS(t, func(t *testing.T, system string) {
		d := newDesk(t, system, quickOrFull(30, 1000))
		if size := os.Getenv("GAVEL_TEST_CLASS"); size != "" {
			d = newDesk(t, system, number(size))
		}
		for i := range d.pupils {
			d.handIn(i, -1, files{"double.py": rightDouble})
		}
		d.grade()
		d.publish("--yes").exits(0).says(fmt.Sprint(len(d.pupils), " sent"))
		d.isQuiet(func() {
			d.grade()
			d.publish("--yes").exits(0).says(fmt.Sprint(len(d.pupils), " up to date"))
		})
	})
}

func TestAServerAsASourceIsChecked(t *testing.T) {
	t.Parallel()
	dir := newOnlineCourse(t)
	for source, want := range map[string]string{
		`https://canvas.example.edu/courses/1/assignments/2`:                     "say which system",
		`{canvas: "http://canvas.example.edu/courses/1/assignments/2"}`:          "plain HTTP is only for this machine",
		`{canvas: "https://canvas.example.edu/courses/1"}`:                       "not an assignment's page",
		`{moodle: "moodle.example.edu/mod/assign/view.php?id=5"}`:                "with https://",
		`{git: "https://me:hunter2@git.example.edu/{id}.git"}`:                   "no password or token",
		`{git: "https://git.example.edu/week3.git"}`:                             "needs {id}",
		`{git: "https://{id}.example.edu/week3.git"}`:                            "the same for every student",
		`{git: "git://git.example.edu/{id}.git"}`:                                "not encrypted",
		`{git: "repos/{id}"}`:                                                    "needs the list of students",
		`{git: "repos/{id}", path: downloads}`:                                   "one of path",
		`{git: "https://a.example.edu/{id}"}, {git: "git@b.example.edu:x/{id}"}`: "one token must not go to both",
	} {
		write(t, dir, files{"week3.yaml": lines("problems: [double]", "sources: ["+source+"]")})
		gavel(t, dir, "grade", "--assignment", "week3.yaml", "--dry-run").exits(2).says("week3.yaml:2", want).omits("hunter2")
	}
	gavel(t, dir, "publish", "--out", filepath.Join(dir, "none")).exits(2).says("nothing to publish")
}

func TestAnEarlierAttemptsGradeStaysInMoodle(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "moodle", 2)
	d.handIn(0, -9, files{"double.py": smallDouble}).grade = new(12.0)
	d.handIn(0, -1, bothRight)
	d.handIn(1, -9, bothRight).grade = new(50.0)
	d.handIn(1, -1, nil)
	d.grade()
	d.isQuiet(func() { d.publish("--feedback-only --yes").exits(0).says("has a grade already") })
	d.publish("--yes").exits(0).says("20260001: a person has set the grade to 12", "1 sent")
	d.hasGrades("- 50")
}

func TestTheAssignmentFileHasItsSay(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "canvas", 10, "late: {per_day: 10%}", "deadline: 2026-03-27 23:59", "time_zone: UTC")
	d.pupils[0].due = d.due.AddDate(0, 0, 2)
	for i := range d.pupils {
		d.handIn(i, 5*24, files{"double.py": smallDouble, "square.py": rightSquare})
	}
	d.grade().says("Canvas's due date is 20 March 2026")
	d.before = func(w http.ResponseWriter, _ string, p *pupil) bool {
		if p == d.pupils[1] {
			w.WriteHeader(http.StatusForbidden)
		}
		return p == d.pupils[1]
	}
	d.publish("--yes").exits(3).says("9 sent", "FAILED: 20260002", "Grades - edit")
	d.hasGrades("20 - 20 20 20 20 20 20 20 20")
	d.before = nil
	d.decide("reveal: all")
	d.grade()
	d.publish("--yes").exits(0).says("10 sent")
	contains(t, d.pupils[0].feedback(), "7654321")
}

func TestEachProblemInAnAssignmentOfItsOwn(t *testing.T) {
	t.Parallel()
	d, other := newDesk(t, "canvas", 1), newSchool(t, "moodle", 1)
	d.handIn(0, 1, files{"main.py": rightDouble})
	other.handIn(0, 60, files{"main.py": rightSquare})
	// This is Moodle's way to say that there is no due date.
	other.due = time.Unix(0, 0)
	sources := fmt.Sprintf("sources: [{canvas: %q, problem: double}, {moodle: %q, problem: square}]", d.page, other.page)
	write(t, d.dir, files{"week3.yaml": lines("problems: [double, square]", "late: {per_day: 10%}", sources)})
	d.run("export GAVEL_MOODLE_TOKEN=$GAVEL_CANVAS_TOKEN; gavel grade --assignment week3.yaml --out week3; gavel publish --out week3 --yes").exits(0)
	if got := d.grades() + " " + other.grades(); got != "45 50" {
		t.Errorf("the grades are %s", got)
	}
}

func TestWhatComesAgainKeepsItsTime(t *testing.T) {
	forEachLMS(t, func(t *testing.T, system string) {
		d := newDesk(t, system, 2, "late: {per_day: 10%}")
		work := files{"double.py": "import helper\nhelper.run()\n", "helper.py": "def run():\n    " + rightDouble, "square.py": rightSquare}
		d.handIn(0, -1, work)
		d.handIn(0, 30, work)
		d.handIn(1, 30, bothRight)
		d.grade()
		d.pupils[1].due = d.due.AddDate(0, 0, 2)
		d.publish("--yes").exits(0).says("20260002: the work has changed since it was graded, or its due date has")
		d.hasGrades("50 -")
	})
}
