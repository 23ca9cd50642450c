package intake

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

const (
	onTime       = "2026-03-20 22:00"
	tenHoursLate = "2026-03-21 09:59"
	submitted    = "Submitted for grading"
	folderOfA    = "Sample A_1_assignsubmission_file/"
)

// moodleClass has a deadline of 20 March 2026, 23:59 in Seoul, with a penalty.
func moodleClass(problems ...string) *folder {
	f := newFolder(problems...)
	at := time.Date(2026, 3, 20, 23, 59, 59, 0, testenv.Must(time.LoadLocation("Asia/Seoul")))
	f.deadline = Deadline{At: at, Penalizes: true}
	return f
}

// An attemptRow is a row of a worksheet.
type attemptRow struct{ status, time, due string }

// useWorksheet lists the participants 1, 2 and so on, who are called Sample A, Sample B and so on.
func (f *folder) useWorksheet(rows ...attemptRow) {
	sheet := "Identifier,Full name,Status,From,Due date,Cut-off,Grade,Maximum Grade,Changeable,Submitted,Graded\n"
	for i, row := range rows {
		sheet += fmt.Sprintf("Participant %d,Sample %c,%q,,%s,,,20.00,Yes,%s,-\n", i+1, 'A'+i, row.status, row.due, row.time)
	}
	f.useRoster(sheet)
}

func workOfA() *Download { return download("moodle", files{folderOfA + "add.py": script}) }

func spell(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.Format("2006-01-02 15:04")
}

// asked joins the items' reasons and keys.
func asked(o *Outcome) (all string) {
	for _, item := range o.Attention {
		all += fmt.Sprintf("%s: %s [%s %v]\n", item.Student, item.Reason, item.Key, item.Holds)
	}
	return all
}

// hasOnly reports whether a text has a phrase, and is empty if that is.
func hasOnly(text, phrase string) bool {
	return strings.Contains(text, phrase) && (phrase != "" || text == "")
}

func TestOwnDueDates(t *testing.T) {
	const classDue, later = "2026-03-20 23:59", "2026-03-22 12:00"
	const extended = submitted + " - Extension granted until: 2026-03-23 12:00"
	for _, test := range []struct {
		row  attemptRow
		want string
	}{
		{attemptRow{submitted, onTime, classDue}, ""},
		{attemptRow{submitted, tenHoursLate, later}, later},
		{attemptRow{extended, tenHoursLate, later}, "2026-03-23 12:00"},
	} {
		f := moodleClass("add")
		f.useWorksheet(test.row, attemptRow{"No submission", "-", classDue})
		outcome := testenv.Must(f.run(workOfA()))
		if got := spell(outcome.Students.Work("1", "add").Due); got != test.want || asked(outcome) != "" {
			t.Errorf("%v: it is due %q; %s", test.row, got, asked(outcome))
		}
	}
}

func TestAWorksheetInAnotherZone(t *testing.T) {
	const late = submitted + " - 10 hours late"
	overdue := attemptRow{"No submission - Overdue by: 2 days", "-", ""}
	for _, test := range []struct {
		name, zone, refusal, warning string
		rows                         []attemptRow
	}{
		{name: "the same zone", rows: []attemptRow{{late, tenHoursLate, ""}}},
		{name: "a time limit", rows: []attemptRow{{submitted + " - 5 mins late", onTime, ""}, {late, tenHoursLate, ""}}},
		{name: "late looks on time", rows: []attemptRow{{late, "2026-03-20 20:59", ""}}, refusal: "10 hours late"},
		{name: "on time looks late", rows: []attemptRow{{submitted, tenHoursLate, ""}, overdue}, refusal: "does not fit"},
		{name: "the due date", rows: []attemptRow{{submitted, onTime, "2026-03-20 10:59"}}, refusal: "due date is"},
		{name: "the zone is named", rows: []attemptRow{{late, "2026-03-20 20:59", ""}}, zone: "America/New_York"},
		{name: "on purpose", rows: []attemptRow{{late, onTime, ""}}, zone: "Asia/Seoul", warning: "The deadline counts"},
		{name: "no due date", rows: []attemptRow{{submitted, tenHoursLate, ""}}, warning: "The deadline counts"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := moodleClass("add")
			if test.zone != "" {
				f.deadline.WorksheetZone = testenv.Must(time.LoadLocation(test.zone))
			}
			f.useWorksheet(test.rows...)
			outcome, err := f.run(workOfA())
			if err != nil {
				if !hasOnly(err.Error(), test.refusal) || !strings.Contains(err.Error(), "roster.csv:2") {
					t.Error(err)
				}
			} else if test.refusal != "" || !hasOnly(strings.Join(outcome.Warnings, ""), test.warning) {
				t.Errorf("it only warns %q", outcome.Warnings)
			}
		})
	}
}

func TestWhatBecomesOfASubmission(t *testing.T) {
	late := attemptRow{submitted + " - 10 hours late", tenHoursLate, ""}
	changed := download("later", files{folderOfA + "add.py": "print(3)"})
	for _, test := range []struct {
		name string
		// The first grading had workOfA, on time. This is the second.
		row               attemptRow
		later             *Download
		time, asks, warns string
	}{
		{name: "nothing", row: attemptRow{submitted + " - Graded", onTime, ""}, time: onTime},
		{name: "reopened", row: attemptRow{"Reopened - 10 hours late", tenHoursLate, ""}, time: onTime},
		{name: "removed", row: attemptRow{"No submission", "-", ""}, time: onTime, asks: "removed"},
		{name: "a draft", row: attemptRow{"Draft (not submitted)", onTime, ""}, time: onTime, asks: "[reviewed [add]]"},
		{name: "newer work", row: late, later: changed, time: tenHoursLate},
		{name: "an old worksheet", row: attemptRow{submitted, onTime, ""}, later: changed, time: onTime, asks: "has not"},
		{name: "an old download", row: late, time: tenHoursLate, warns: "download the submissions again"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := moodleClass("add")
			f.useWorksheet(attemptRow{submitted, onTime, ""})
			testenv.Must(f.run(workOfA()))
			f.useWorksheet(test.row)
			given := slices.DeleteFunc([]*Download{test.later}, func(d *Download) bool { return d == nil })
			// What a run finds, the next must find too.
			for _, outcome := range []*Outcome{testenv.Must(f.run(given...)), testenv.Must(f.run())} {
				at := spell(outcome.Students.Work("1", "add").Submitted)
				if at != test.time || !hasOnly(asked(outcome), test.asks) ||
					!hasOnly(strings.Join(outcome.Warnings, ""), test.warns) {
					t.Errorf("its time is %q; it warns %q, and asks %s", at, outcome.Warnings, asked(outcome))
				}
			}
		})
	}
}

func TestAReopenedAttemptKeepsItsTimeForALaterDeadline(t *testing.T) {
	f := newFolder("add")
	f.useWorksheet(attemptRow{submitted, onTime, ""})
	testenv.Must(f.run(workOfA()))
	f.deadline = moodleClass().deadline
	f.useWorksheet(attemptRow{"Reopened - 10 hours late", tenHoursLate, ""})
	if got := spell(testenv.Must(f.run()).Students.Work("1", "add").Submitted); got != onTime {
		t.Errorf("its time is %q", got)
	}
}

func TestRowsOfWhichANewFolderKnowsNothing(t *testing.T) {
	f := moodleClass("add")
	f.useWorksheet(attemptRow{"No submission", "-", ""}, attemptRow{"Reopened", onTime, ""})
	got := asked(testenv.Must(f.run(workOfA())))
	if !strings.Contains(got, "2: the attempt was reopened") || strings.Count(got, "[overrides [add]]") != 2 {
		t.Errorf("it asks %s", got)
	}
}

func TestDeletedFiles(t *testing.T) {
	const team = "Team_5_assignsubmission_file/"
	for _, test := range []struct {
		name         string
		first, later files
		asks         string
	}{
		{
			name:  "a program",
			first: files{folderOfA + "add.py": script, folderOfA + "mul.py": script},
			later: files{folderOfA + "add.py": script},
			asks:  "[reviewed [mul]]",
		},
		{
			name:  "a renamed one",
			first: files{folderOfA + "add.py": script},
			later: files{folderOfA + "my_add.py": "print(3)"},
		},
		{
			name:  "another student's part",
			first: files{folderOfA + "add.py": script},
			later: files{"Sample B_2_assignsubmission_file/add.py": script},
		},
		{name: "a group's other assignment", first: files{team + "add.py": script}, later: files{team + "mul.py": script}},
	} {
		f := newFolder("add", "mul")
		f.setting.Rules.Groups = map[string][]string{"Team": {"8", "9"}}
		testenv.Must(f.run(download("first", test.first)))
		if got := asked(testenv.Must(f.run(download("later", test.later)))); !hasOnly(got, test.asks) {
			t.Errorf("%s: it asks %q", test.name, got)
		}
	}
}

func TestMoodlesDefaultGroup(t *testing.T) {
	f := newFolder("add")
	f.setting.Rules.Groups = map[string][]string{"Default group": {"8", "9"}}
	outcome := testenv.Must(f.run(download("moodle", files{
		"Default group_assignsubmission_file/add.py": script,
		"Team_5_assignsubmission_file/add.py":        script,
	})))
	f.hasWork(t, outcome, map[string]string{"5/add": "add.py", "8/add": "add.py", "9/add": "add.py"})
}

func TestCanvassTestStudentCountsOnlyWithWork(t *testing.T) {
	for upload, want := range map[string][]string{"samplea_1_900_add.py": {"1"}, "studenttest_2_900_add.py": {"1", "2"}} {
		f := newFolder("add")
		f.useRoster("Student,ID,Week (8)\nPoints Possible,,20\nSample A,1,\n\"Student, Test\",2,\n")
		outcome := testenv.Must(f.run(download("canvas", files{upload: script})))
		if got := outcome.Students.IDs(); !slices.Equal(got, want) || asked(outcome) != "" {
			t.Errorf("with %s the class is %v; %s", upload, got, asked(outcome))
		}
	}
}
