package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

// A worksheetRow is what Moodle knows of a student.
type worksheetRow struct{ status, submitted, grade, comment string }

const (
	submittedStatus = "Submitted for grading"
	fridayEvening   = "Friday, 20 March 2026, 9:00 PM"
	saturdayMorning = "Saturday, 21 March 2026, 9:59 AM"
)

// participantOf takes a student's letter.
func participantOf(student string) int { return 101 + int(student[0]-'a') }

// worksheetOf has the form of a stock Moodle's, which shows no ID number.
func worksheetOf(rows map[string]worksheetRow) string {
	sheet := "\uFEFF" + `Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",` +
		`"Last modified (submission)","Last modified (grade)","Feedback comments"` + "\n"
	for _, student := range slices.Sorted(maps.Keys(rows)) {
		row := rows[student]
		sheet += fmt.Sprintf("\"Participant %d\",\"Sample %s\",%s@example.com,%q,%s,100.00,Yes,%q,-,%q\n",
			participantOf(student), student, student, row.status, row.grade, row.submitted, row.comment)
	}
	return sheet
}

// moodleDownload has a right program for each problem from each student.
func moodleDownload(students ...string) files {
	download := files{}
	for _, student := range students {
		folder := fmt.Sprintf("Sample %s_%d_assignsubmission_file/", student, participantOf(student))
		download[folder+"11.sh"], download[folder+"22.sh"] = right, right
	}
	return download
}

// uploads checks all of moodle.csv. Each grade is as in "a 100.00".
func uploads(t *testing.T, out string, grades ...string) {
	t.Helper()
	want := "\uFEFFIdentifier,Grade,Last modified (grade)\n"
	for _, grade := range grades {
		want += fmt.Sprintf("Participant %d,%s,2099-12-31 00:00\n", participantOf(grade), grade[2:])
	}
	if got := read(t, out, "moodle.csv"); got != want {
		t.Errorf("moodle.csv has\n%s\nwant\n%s", got, want)
	}
}

func TestAWeekOnMoodle(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 2)
	out := filepath.Join(dir, "out")
	rows := map[string]worksheetRow{
		"a": {status: submittedStatus, submitted: fridayEvening},
		"b": {status: submittedStatus + " - 10 hours late", submitted: saturdayMorning},
		"c": {
			status:    submittedStatus + " - Extension granted until: Sunday, 22 March 2026, 11:59 PM",
			submitted: saturdayMorning,
		},
		"d": {status: "Draft (not submitted)", submitted: fridayEvening},
		"e": {status: submittedStatus, submitted: fridayEvening},
		"f": {status: submittedStatus, submitted: fridayEvening},
	}
	download := moodleDownload("a", "b", "c", "d", "e", "f")
	assignment := deadline + lines("late: {per_day: 10%}", "roster: sheet.csv", "sources: [in.zip]")
	gradeWith := func(t *testing.T, more ...string) outcome {
		assignment += lines(more...)
		write(t, dir, files{"a.yaml": assignment, "sheet.csv": worksheetOf(rows), "in.zip": zipOf(download)})
		return grade(t, dir, "--assignment", "a.yaml", "--out", "out").exits(0)
	}
	step(t, "a draft needs attention", func(t *testing.T) {
		gradeWith(t).says("d@example.com: Sample d_104", "it is a draft", "To upload to Moodle",
			`"Upload grading worksheet". Give out/moodle.csv`, "Give out/feedback.zip")
		uploads(t, out, "a 100.00", "b 90.00", "c 100.00", "e 100.00", "f 100.00")
	})
	step(t, "an extension is honoured", func(t *testing.T) {
		gradeWith(t, "reviewed:",
			"  - {student: d@example.com, problem: 11, reason: it counts}",
			"  - {student: d@example.com, problem: 22, reason: it counts}")
		uploads(t, out, "a 100.00", "b 90.00", "c 100.00", "d 100.00", "e 100.00", "f 100.00")
	})
	for student, row := range rows {
		row.grade = "100.00"
		rows[student] = row
	}
	step(t, "an appeal and a reopened attempt go up, and a grade by hand stays", func(t *testing.T) {
		rows["b"] = worksheetRow{status: rows["b"].status + " - Graded", submitted: saturdayMorning, grade: "90.00"}
		rows["e"] = worksheetRow{status: "Reopened - 3 days late", submitted: "Monday, 23 March 2026, 11:59 PM"}
		rows["f"] = worksheetRow{status: submittedStatus, submitted: fridayEvening, grade: "70.00", comment: "Seen"}
		download = moodleDownload("a", "b", "c", "d", "f")
		gradeWith(t, "overrides: [{student: b@example.com, problem: 11, score: 100, reason: appeal}]").
			says("f@example.com has 70 (gavel has 100)", "comments that were written in Moodle for f@example.com")
		uploads(t, out, "b 95.00", "e 100.00")
	})
	step(t, "gavel's grade replaces it if asked", func(t *testing.T) {
		gradeWith(t, `replace_grades: [{student: "f@example.com", grade: 70}]`).omits("has 70")
		uploads(t, out, "b 95.00", "e 100.00", "f 100.00")
	})
}

func TestParticipantNumbersStayWhereTheyAreInUse(t *testing.T) {
	t.Parallel()
	row := worksheetRow{status: submittedStatus, submitted: fridayEvening}
	for name, given := range map[string]files{
		"an assignment file": {"a.yaml": "overrides: [{student: 101, problem: 11, score: 100, reason: appeal}]"},
		"a sheet of marks":   {"a.yaml": "marks: m.csv", "m.csv": "Student,Item,Points,Comment\n101,,,tidy\n"},
		"a folder":           {"a.yaml": "name: week"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, write(t, newCourse(t, 2), given), files{
				"in.zip":    zipOf(moodleDownload("a", "b")),
				"sheet.csv": worksheetOf(map[string]worksheetRow{"a": row, "b": row}),
			})
			if name == "a folder" {
				grade(t, dir, "in.zip", "--out", "out").exits(0)
			}
			grade(t, dir, "in.zip", "--roster", "sheet.csv", "--assignment", "a.yaml", "--out", "out").exits(0)
			readResults(t, dir, "out").hasOnlyScores(t, scores{"101": "100 100", "102": "100 100"})
			uploads(t, filepath.Join(dir, "out"), "a 100.00", "b 100.00")
		})
	}
}

func TestEachSystemsUpload(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, upload, roster, says, file, holds string }{
		{
			name: "Blackboard", upload: "HW_samplea_attempt_2026-03-20-09-00-00_11.sh",
			roster: "Last Name,Username,Student ID,HW [Total Pts: 20 Score] |77\nA,samplea,101,Needs Grading\n",
			says:   "Work Offline", file: "blackboard.csv", holds: `"A","samplea","101","10.00"`,
		},
		{
			name: "Brightspace", upload: "7-555 - Sample A - Mar 20, 2026 922 AM/11.sh",
			roster: "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n" +
				"#02026000,A,Sample,,#\n",
			says: "Enter Grades", file: "brightspace.csv", holds: "#02026000,10.00,#",
		},
		{
			name: "Canvas", upload: "samplea_7_900_homework.py", roster: "ID,Name\n7,Sample A\n",
			says: "with the export of the gradebook as the roster",
			file: "feedback.zip", holds: "samplea_7_900_feedback.py",
		},
		{
			name: "Moodle", upload: "Default group_assignsubmission_file/11.sh", roster: "ID,Group\n7,Default group\n",
			says: "no feedback for 7, since Moodle's upload", file: "grades.csv", holds: "AC",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := write(t, newCourse(t, 2), files{"in/" + test.upload: right, "roster.csv": test.roster})
			graded := grade(t, dir, "in", "--roster", "roster.csv", "--out", "out").exits(0)
			graded.says("To upload to "+test.name, test.says).omits("such as a PDF")
			contains(t, read(t, dir, "out", test.file), test.holds)
		})
	}
}
