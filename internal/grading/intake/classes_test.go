package intake

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/report/result"
)

func TestAnyClassWholeAndInParts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		class := testenv.DrawClass(t, pack)
		whole := newFolder(class.Problems...)
		whole.useRoster(class.Roster)
		all := download("whole", class.Whole())
		outcome, err := whole.run(all)
		if err != nil {
			t.Fatal(err)
		}
		checkClass(t, class, whole, outcome, len(all.Files))

		parts := newFolder(class.Problems...)
		parts.setting.Roster = whole.setting.Roster
		var last *Outcome
		for i, part := range rapid.Permutation(class.Parts).Draw(t, "order") {
			if last, err = parts.run(download(fmt.Sprint("part", i), part)); err != nil {
				t.Fatal(err)
			}
		}
		checkClass(t, class, parts, last, len(all.Files))
		if got, want := parts.work(last), whole.work(outcome); !maps.Equal(got, want) {
			t.Fatalf("in parts the work is %q\nand whole %q", got, want)
		}
	})
}

func checkClass(t *rapid.T, class testenv.Class, f *folder, o *Outcome, files int) {
	describe := func(student string) (text string) {
		for _, file := range o.Files {
			if file.Student == student {
				text += fmt.Sprintf("\n%s %s: %s, since %s", file.Source, file.Path, file.Decision, file.Reason)
			}
		}
		return text
	}
	if got, want := o.Students.IDs(), slices.Collect(maps.Keys(class.Truth)); !slices.Equal(got, distinct(want)) {
		t.Fatalf("the students are %q, want %q\n%s", got, want, o.Files)
	}
	for student, truth := range class.Truth {
		hasItem := slices.Contains(attended(o), student)
		if hasItem && !class.Troubled[student] {
			t.Fatalf("%s needs attention for nothing: %s", student, describe(student))
		}
		for _, problem := range class.Problems {
			work := o.Students.Work(student, problem)
			program, handedIn := truth[problem]
			isTrue := work == nil
			if handedIn {
				isTrue = strings.Contains(f.textOf(o, student, problem), program.Mark)
			}
			isHeld := work != nil && work.Hash == "" && hasItem
			if !isTrue && !isHeld {
				t.Fatalf("%s has the wrong work for %s\n%s", student, problem, describe(student))
			}
		}
	}
	isUndecided := func(file result.FileDecision) bool { return file.Decision == "" || file.Reason == "" }
	if len(o.Files) != files || slices.ContainsFunc(o.Files, isUndecided) {
		t.Fatalf("%d files have these decisions: %+v", files, o.Files)
	}
}
