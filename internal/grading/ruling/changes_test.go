package ruling

import (
	"fmt"
	"testing"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

func snapshotOf(results ...result.Graded) Snapshot {
	class := result.Class{Problems: []string{"add"}, Results: results}
	return Snapshot{Problems: class.Problems, Records: class.Records()}
}

func TestEachChangeOfAScoreHasItsCause(t *testing.T) {
	late := Adjustments{Penalty: Penalty{Share: 0.5, Remark: message.New("days_late", 2)}}
	lower := func(edit func(*result.Graded)) result.Graded {
		g := workOf("a", "")
		g.Score = points(10)
		edit(&g)
		return Chain(g, Adjustments{})
	}
	plain := Chain(workOf("a", ""), Adjustments{})
	overridden := Chain(plain, Adjustments{Override: &Decision{Score: 90, Reason: "appeal"}})
	for cause, pair := range map[string][2]result.Graded{
		"2 days late, with a penalty of 50%": {plain, Chain(plain, late)},
		"it has no penalty now":              {Chain(plain, late), plain},
		"set by the staff: appeal":           {plain, overridden},
		"its override was taken back":        {overridden, plain},
		"it needs attention":                 {plain, hold(plain)},
		"its item was settled":               {hold(plain), plain},
		"the cases have changed":             {plain, lower(func(g *result.Graded) { g.CasesHash = "other" })},
		"other cases are void":               {plain, lower(func(g *result.Graded) { g.Voided = []string{"big"} })},
		"the toolchain has changed":          {plain, lower(func(g *result.Graded) { g.Toolchain = "gcc 15" })},
		"it is worth 10, and was worth 100":  {plain, lower(func(g *result.Graded) { g.Score, g.MaxScore = points(7), 10 })},
		"no file counts for it any more":     {plain, workOf("", "")},
		"work has come: ":                    {workOf("", ""), plain},
	} {
		changes := Changes(snapshotOf(pair[0]), snapshotOf(pair[1]), nil)
		if len(changes) != 2 || changes[0].Cause != cause || changes[1].What != result.TotalChange {
			t.Errorf("want %q, got %+v", cause, changes)
		}
	}
}

func TestChangesOfMarksAndComments(t *testing.T) {
	record := func(mark result.Mark, comments ...result.Comment) Snapshot {
		s := snapshotOf(Chain(workOf("a", ""), Adjustments{}))
		mark.Item, mark.MaxPoints = "quality", 10
		s.Records[0].Marks, s.Records[0].Comments = []result.Mark{mark}, comments
		return s
	}
	before := record(result.Mark{Points: points(9.5), Comment: "neat"}, result.Comment{Problem: "add", Line: 3, Text: "why?"})
	for want, after := range map[string]Snapshot{
		"": before,
		"mark 9.5 4; total 79.5 74; comment neat <nil>; comment why? <nil>; ": record(result.Mark{Points: points(4)}),
		"mark 9.5 <nil>; total 79.5 <nil>; comment neat <nil>; comment why? why not?; ": record(
			result.Mark{Points: points(9.5), Comment: "neat", Outdated: true}, result.Comment{Problem: "add", Line: 3, Text: "why not?"}),
	} {
		got := ""
		for _, c := range Changes(before, after, nil) {
			got += fmt.Sprint(c.What, " ", c.Before, " ", c.After, "; ")
		}
		if got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAStudentWhoIsGoneNeedsAttentionUnlessTheWorkIsAccountedFor(t *testing.T) {
	of := func(student, name, upload string) result.Graded {
		g := workOf(upload, "")
		g.Student, g.Name, g.Submission = student, name, upload
		return g
	}
	ignored := []result.FileDecision{{Path: "x.py", Decision: result.FileIgnored}}
	for name, test := range map[string]struct {
		before, after Snapshot
		files         []result.FileDecision
		vanishes      bool
	}{
		"an alias":              {before: snapshotOf(of("x", "", "x.py"), of("s", "", "")), after: snapshotOf(of("s", "", "x.py"))},
		"other numbers":         {before: snapshotOf(of("x", "Sample A", "")), after: snapshotOf(of("s", "Sample A", ""))},
		"ignored files":         {before: snapshotOf(of("x", "", "x.py")), after: snapshotOf(), files: ignored},
		"a shorter roster":      {before: snapshotOf(of("x", "", "")), after: snapshotOf(), vanishes: true},
		"a group's lost member": {before: snapshotOf(of("x", "", "x.py"), of("s", "", "x.py")), after: snapshotOf(of("s", "", "x.py")), vanishes: true},
	} {
		vanished := Vanished{}
		vanished.Update(test.before.Records, test.after.Records, test.files)
		vanished.Update(test.after.Records, test.after.Records, test.files)
		if items := vanished.Attention(nil); (len(items) == 1) != test.vanishes {
			t.Errorf("%s: got %+v", name, items)
		}
		if items := vanished.Attention(Decisions{{Student: "x"}}); items != nil {
			t.Errorf("%s, once dropped: got %+v", name, items)
		}
		if vanished.Update(test.after.Records, test.before.Records, nil); vanished["x"] != "" {
			t.Errorf("%s: the student is back, and still listed", name)
		}
	}
}
