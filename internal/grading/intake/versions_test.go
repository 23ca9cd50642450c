package intake

import (
	"maps"
	"testing"

	"gavel/internal/base/testenv"
)

func TestALineUnderFilesHoldsUntilNewerWorkComes(t *testing.T) {
	const old = "a_101_1_homework.py"
	choose := FileRule{File: old, Problem: "add"}
	ignore := FileRule{File: old, Ignore: true}
	for name, test := range map[string]struct {
		rule   FileRule
		later  files
		lapses bool
	}{
		"nothing new":               {rule: choose, later: files{old: script}},
		"the same bytes sent again": {rule: choose, later: files{"a_101_2_homework-1.py": script}},
		"another problem's work":    {rule: choose, later: files{"a_101_2_mul.py": "print(2)"}},
		"other bytes in its place":  {rule: choose, later: files{old: "print(2)"}, lapses: true},
		"other bytes sent again":    {rule: choose, later: files{"a_101_2_homework-1.py": "print(2)"}, lapses: true},
		"a well-named later file":   {rule: choose, later: files{"a_101_2_add.py": "print(2)"}, lapses: true},
		"an ignored file again":     {rule: ignore, later: files{"a_101_2_homework-1.py": script}},
		"an ignored file, mended":   {rule: ignore, later: files{old: "print(2)"}, lapses: true},
	} {
		for _, isGradedBetween := range []bool{false, true} {
			f := newFolder("add", "mul")
			first := files{old: script, "a_101_0_mul.py": "print(0)"}
			testenv.Must(f.run(download("first", first)))
			f.setting.Rules.Files = []FileRule{test.rule}
			if isGradedBetween {
				testenv.Must(f.run())
			}
			maps.Copy(first, test.later)
			testenv.Must(f.run(download("first", first)))
			if items := testenv.Must(f.run()).Attention; len(items) > 1 || (len(items) == 1) != test.lapses {
				t.Errorf("%s: got %+v", name, items)
			}
		}
	}
}

func TestAFreshCopyOfOldBytesIsNotNewer(t *testing.T) {
	const moodle = "Sample A_7_assignsubmission_file/add.py"
	given := func(again string) []*Download {
		return []*Download{
			download("first", files{moodle: "print(0)"}),
			download("mail", files{"7/add.py": "print('mail')"}),
			download("again", files{moodle: again}),
		}
	}
	for again, want := range map[string]string{"print(0)": "print('mail')", "print(1)": "print(1)"} {
		inTurn, atOnce := newFolder("add"), newFolder("add")
		for _, d := range given(again) {
			testenv.Must(inTurn.run(d))
		}
		for range 2 {
			testenv.Must(atOnce.run(given(again)...))
		}
		for _, f := range []*folder{inTurn, atOnce} {
			if got := f.textOf(testenv.Must(f.run()), "7", "add"); got != want {
				t.Errorf("after %s: %s counts", again, got)
			}
		}
	}
}

func TestTheSameBytesAgainAreNotLate(t *testing.T) {
	for between, isLate := range map[string]bool{script: false, "print(2)": true} {
		outcome := testenv.Must(newFolder("add").run(download("canvas", files{
			"a_101_1_add.py": script, "a_101_2_add-1.py": between, "a_LATE_101_3_add-2.py": script,
		})))
		if outcome.Students.Work("101", "add").Late != isLate {
			t.Errorf("with %s between, want late: %v", between, isLate)
		}
	}
}

func TestWorkOfOnesOwnIsNeverMissing(t *testing.T) {
	for name, test := range map[string]struct {
		handedIn files
		rule     FileRule
		want     string
	}{
		"a compiled program alone":     {handedIn: files{"s/mul.py": script, "s/a.exe": "MZ"}, want: "overrides"},
		"one beside its source":        {handedIn: files{"s/mul.py": script, "s/mul.exe": "MZ"}},
		"a report named for it":        {handedIn: files{"s/mul.py": script, "s/add.pdf": "%PDF"}, want: "overrides"},
		"only a report":                {handedIn: files{"s/report.pdf": "%PDF"}, want: "overrides"},
		"a report beside a program":    {handedIn: files{"s/mul.py": script, "s/report.pdf": "%PDF"}, want: "ignore"},
		"an only file that is ignored": {handedIn: files{"s/add.txt": script}, rule: FileRule{File: "s/add.txt", Ignore: true}, want: "overrides"},
	} {
		f := newFolder("add", "mul")
		f.useRoster("ID\ns\nt\n")
		if test.rule.File != "" {
			f.setting.Rules.Files = []FileRule{test.rule}
		}
		test.handedIn["t/add.py"] = script
		got := ""
		for _, item := range testenv.Must(f.run(download("class", test.handedIn))).Attention {
			got += item.Key
		}
		if got != test.want {
			t.Errorf("%s: the items are under %q", name, got)
		}
	}
}

func TestAnExtensionIsNoProblemsID(t *testing.T) {
	f := newFolder("a")
	f.setting.OtherProblems = []string{"c", "zip", "txt"}
	const program = "int main(){}"
	outcome := testenv.Must(f.run(download("class", files{"1/main.c": program, "2/work.zip": pack(files{"main.c": program})})))
	f.hasWork(t, outcome, map[string]string{"1/a": "main.c", "2/a": "main.c"})
}
