package intake

import (
	"slices"
	"strings"
	"testing"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/testenv"
	"gavel/internal/grading/classroom"
)

func TestALateDownloadDoesNotGoToAShorterUsername(t *testing.T) {
	const time = "_attempt_2026-03-02-09-00-00_"
	for _, roster := range []string{"", "Username\nsample\na_sample\nb\n"} {
		f := newFolder("add")
		f.useRoster(roster)
		first := files{"HW1_sample" + time + "own.py": script, "HW1_b" + time + "b.py": script}
		testenv.Must(f.run(download("first", first)))
		outcome := testenv.Must(f.run(download("late", files{"HW1_a_sample" + time + "main.py": script})))
		f.hasWork(t, outcome, map[string]string{"sample/add": "own.py", "b/add": "b.py", "a_sample/add": "main.py"})
	}
}

func TestTwoProblemsDownloadsHaveTheSameNames(t *testing.T) {
	for _, second := range []string{"triple=a2", "triple=a1"} {
		f := newFolder("double", "triple")
		testenv.Must(f.run(download("double=a1", files{"101/main.py": "print(2)"})))
		outcome := testenv.Must(f.run(download(second, files{"101/main.py": "print(3)"})))
		if f.textOf(outcome, "101", "double") != "print(2)" || f.textOf(outcome, "101", "triple") != "print(3)" {
			t.Errorf("after %s the work is %q", second, f.work(outcome))
		}
	}
}

func TestMoodleNumbersEachAssignmentAnew(t *testing.T) {
	f := newFolder("add", "mul")
	f.useRoster("ID,Name\n101,Sample A\n102,Sample B\n")
	outcome := testenv.Must(f.run(
		download("first", files{
			"Sample A_7_assignsubmission_file/add.py": script,
			"Sample B_8_assignsubmission_file/add.py": script,
		}),
		download("second", files{
			"Sample A_17_assignsubmission_file/mul.py": script,
			"Sample B_18_assignsubmission_file/mul.py": script,
		}),
	))
	want := map[string]string{"101/add": "add.py", "101/mul": "mul.py", "102/add": "add.py", "102/mul": "mul.py"}
	f.hasWork(t, outcome, want)
}

func TestANamesakeInALaterRunPutsTheFirstInDoubt(t *testing.T) {
	f := newFolder("add")
	f.useRoster("ID,Name\n101,Sample A\n")
	testenv.Must(f.run(download("first", files{"Sample A_7_assignsubmission_file/add.py": script})))
	outcome := testenv.Must(f.run(download("late", files{"Sample A_8_assignsubmission_file/add.py": script})))
	f.hasWork(t, outcome, map[string]string{"101/add": held, "7/add": held, "8/add": held})
}

func TestLaterRuns(t *testing.T) {
	first := files{"101/main.py": "print(1)", "102/main.py": script, "102/old.py": script}
	start := func() *folder {
		f := newFolder("add")
		testenv.Must(f.run(download("first", first)))
		return f
	}
	t.Run("giving a download again does not undo a later one", func(t *testing.T) {
		f := start()
		testenv.Must(f.run(download("mail", files{"101/new.py": "print(2)"})))
		if got := f.textOf(testenv.Must(f.run(download("first", first))), "101", "add"); got != "print(2)" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a rule applies to an earlier download, and can be taken back", func(t *testing.T) {
		f := start()
		f.setting.Rules.Files = []FileRule{{File: "102/old.py", Problem: "add"}}
		f.hasWork(t, testenv.Must(f.run()), map[string]string{"101/add": "main.py", "102/add": "old.py"})
		f.setting.Rules.Files = nil
		f.hasWork(t, testenv.Must(f.run()), map[string]string{"101/add": "main.py", "102/add": held})
	})
	t.Run("a doubtful file is taken out of the folder", func(t *testing.T) {
		f := start()
		outcome := testenv.Must(f.run(download("first", files{"102/main.py": script})))
		f.hasWork(t, outcome, map[string]string{"101/add": "main.py", "102/add": "main.py"})
		if len(outcome.Files) != 2 {
			t.Errorf("the files are %+v", outcome.Files)
		}
	})
	t.Run("a problem is added", func(t *testing.T) {
		f := start()
		f.grades("add", "mul")
		outcome := testenv.Must(f.run(download("second", files{"101/mul.py": script})))
		f.hasWork(t, outcome, map[string]string{"101/add": "main.py", "101/mul": "mul.py", "102/add": held})
	})
	t.Run("the roster is left out", func(t *testing.T) {
		f := newFolder("add")
		f.useRoster(canvasExport)
		testenv.Must(f.run(download("first", files{"samplea_101_5001_add.py": script})))
		f.setting.Roster = nil
		f.hasWork(t, testenv.Must(f.run()), map[string]string{"s1/add": "add.py"})
	})
}

func TestTimes(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }
	row := func(student, problem string, n int) classroom.TimeRow {
		at := fault.Position{File: "times.csv", Line: n}
		return classroom.TimeRow{Students: []string{student}, Problem: problem, Time: day(n), Position: at}
	}
	f := newFolder("add", "mul")
	f.useRoster("ID,Username\n101,samplea\n0102,sampleb\n")
	class := files{"101/add.py": script, "101/mul.py": script, "0102/add.py": script}
	outcome := testenv.Must(f.run(download("class", class)))
	sheet := []classroom.TimeRow{
		row("0101", "Add", 2),
		row("SampleA", "", 3),
		row("102", "", 5),
		row("102", "", 4),
		row("999", "", 6),
		row("101", "other", 7),
	}
	warnings := testenv.Must(outcome.AddTimes(f.setting, sheet))
	var days []int
	for _, s := range outcome.Students.Submissions() {
		days = append(days, s.Work.Submitted.Day())
	}
	if !slices.Equal(days, []int{2, 3, 5}) || len(warnings) != 1 || !strings.HasPrefix(warnings[0], "times.csv:6") {
		t.Errorf("the days are %v, and the warnings %q", days, warnings)
	}
	_, err := outcome.AddTimes(f.setting, []classroom.TimeRow{row("101", "ad", 8)})
	if err == nil || !strings.Contains(err.Error(), `times.csv:8: the course has no problem "ad"`) {
		t.Errorf("got %v", err)
	}
}

func TestPartsUnderOneNameKeepEachOthersWork(t *testing.T) {
	t.Run("work that is held", func(t *testing.T) {
		f := newFolder("add", "mul")
		testenv.Must(f.run(download("class", files{"101/add/a.py": "print(1)", "101/add/b.py": "print(2)"})))
		outcome := testenv.Must(f.run(download("class", files{"101/mul.py": script})))
		f.hasWork(t, outcome, map[string]string{"101/add": held, "101/mul": "mul.py"})
	})
	t.Run("work for the problem that was graded then", func(t *testing.T) {
		f := newFolder("add")
		testenv.Must(f.run(download("class", files{"101/main.py": "print(1)"})))
		f.grades("mul")
		testenv.Must(f.run(download("class", files{"101/main.py": "print(2)"})))
		f.grades("add", "mul")
		f.hasWork(t, testenv.Must(f.run()), map[string]string{"101/add": "main.py", "101/mul": "main.py"})
	})
}

func TestWorkWithNoDownloadIsCarriedOver(t *testing.T) {
	asAnother := download("mail", files{"main.py": script})
	asAnother.Student = "102"
	tests := []struct {
		name     string
		problems []string
		// upload is the name that 101's work on add had.
		upload string
		given  *Download
	}{
		{
			name: "past a report", problems: []string{"add", "mul"}, upload: "101/add.py",
			given: download("late", files{"101/mul.py": script, "101/report.pdf": ""}),
		},
		{
			name: "past another problem's file of the same name", problems: []string{"mul"}, upload: "101/main.py",
			given: download("late", files{"101/main.py": script}),
		},
		{
			name: "past another student's file of the same name", problems: []string{"add"}, upload: "main.py",
			given: asAnother,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder(test.problems...)
			f.memory.Students = Students{"101": {Work: map[string]*Work{"add": {Upload: test.upload, Hash: "old"}}}}
			work := testenv.Must(f.run(test.given)).Students.Work("101", "add")
			if work == nil || work.Hash != "old" {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestAChangeToOneFileDoesNotUndoALaterDownload(t *testing.T) {
	mail := files{"101/add.py": "print('mail')", "102/add.py": "print('mail')"}
	changed := files{"101/add.py": "print('old')", "102/add.py": "print('changed')"}
	for withMail, want := range map[bool]string{false: "print('changed')", true: "print('mail')"} {
		f := newFolder("add")
		testenv.Must(f.run(download("first", files{"101/add.py": "print('old')", "102/add.py": "print('old')"})))
		testenv.Must(f.run(download("mail", mail)))
		again := []*Download{download("first", changed)}
		if withMail {
			again = append(again, download("mail", mail))
		}
		for _, given := range [][]*Download{again, nil} {
			outcome := testenv.Must(f.run(given...))
			if f.textOf(outcome, "101", "add") != "print('mail')" || f.textOf(outcome, "102", "add") != want {
				t.Errorf("with the mail given again (%v): %+v", withMail, outcome.Files)
			}
		}
	}
}

func TestMailedWorkHasATimeOfItsOwn(t *testing.T) {
	at := func(day int) []classroom.TimeRow {
		return []classroom.TimeRow{{Students: []string{"7"}, Time: time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC)}}
	}
	f := newFolder("add", "mul")
	f.deadline = Deadline{At: time.Date(2026, 3, 20, 0, 0, 0, 0, time.UTC), Penalizes: true}
	f.useRoster("Identifier,Full name,Grade,Maximum grade,Changeable,Last modified (submission)\n" +
		"Participant 7,Sample A,,20,Yes,2026-03-01 10:00\n")
	outcome := testenv.Must(f.run(
		download("moodle", files{"Sample A_7_assignsubmission_file/add.py": script}),
		download("mail", files{"7/mul.py": script}),
	))
	if mailed := outcome.Students.Work("7", "mul").Submitted; mailed != nil {
		t.Errorf("it has the worksheet's time, %v", mailed)
	}
	testenv.Must(outcome.AddTimes(Setting{}, at(9)))
	work := outcome.Students["7"].Work
	if work["add"].Submitted.Day() != 1 || work["mul"].Submitted.Day() != 9 {
		t.Errorf("the times are %v and %v", work["add"].Submitted, work["mul"].Submitted)
	}
}

func TestWorkThatOnlyTheWorksheetKnowsIsNotMissing(t *testing.T) {
	f := newFolder("add")
	f.useRoster("Identifier,Full name,Grade,Maximum grade,Changeable,Last modified (submission)\n" +
		"Participant 7,Sämple A,,20,Yes,-\nParticipant 8,Sample B,,20,Yes,2026-03-01 10:00\n" +
		"Participant 9,Sample C,,20,Yes,-\nTotal,,,60,,\n")
	outcome := testenv.Must(f.run(download("moodle", files{"Sample A_70_assignsubmission_file/add.py": script})))
	f.hasWork(t, outcome, map[string]string{"7/add": "add.py", "8/add": held})
}
