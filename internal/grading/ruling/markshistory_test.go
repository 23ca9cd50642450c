package ruling

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/fault"
	"gavel/internal/base/pick"
	"gavel/internal/report/result"
)

// A markedFolder is an output folder with its assignment file, as far as marks go.
type markedFolder struct {
	history     []result.PlaceHistory
	acceptances []Acceptance
	questions   map[string]MarksQuestion
}

func (f *markedFolder) grade(rows ...result.MarkRow) (isQuestioned bool) {
	review := MarksReview{
		History:     f.history,
		Rows:        withoutReplaced(rows),
		Acceptances: f.acceptances,
		IsGraded:    func(place result.MarkPlace) bool { return place.Item != "dropped" },
	}
	f.history, f.questions = review.Run()
	return len(f.questions) > 0
}

func (f *markedFolder) paste() {
	for student, question := range f.questions {
		f.acceptances = append(f.acceptances, Acceptance{Student: student, Change: question.name()})
	}
}

// typed is a row of a spreadsheet. Points below 0 stand for an empty cell.
func typed(item string, points result.Points, comment string) result.MarkRow {
	row := result.MarkRow{Student: "s1", Item: item, Comment: comment, At: fault.Position{File: "a.csv"}}
	if points >= 0 {
		row.Points = &points
	}
	return row
}

// saved is a row as the marking page writes it, in place of others.
func saved(row result.MarkRow, over ...result.MarkRow) result.MarkRow {
	var replaced []string
	for _, old := range over {
		replaced = append(append(replaced, old.ID()), old.Stamp...)
	}
	row.Stamp = append([]string{""}, sortedSet(replaced)...)
	row.Stamp[0] = row.ID()
	return row
}

func TestTheIDOfARowNeverChanges(t *testing.T) {
	row := typed("q", 7.5, "좋아요")
	row.Stamp = []string{"s00000000", "s00000001", "s00000002"}
	if got := row.ID(); got != "sc77aae38" {
		t.Errorf("got %s", got)
	}
}

func TestWhichChangesToASheetAreQuestioned(t *testing.T) {
	type sheet = []result.MarkRow
	four, nine, remark := typed("q", 4, ""), typed("q", 9, ""), typed("", -1, "see me")
	retyped := saved(four)
	retyped.Points = nine.Points
	moved, elsewhere, other := remark, four, typed("", -1, "other")
	moved.Line = 3
	elsewhere.At.File = "b.csv"
	removal := saved(typed("", -1, ""), remark)
	for name, c := range map[string]struct {
		sheets []sheet
		// want has the number of places in question after each sheet.
		want string
	}{
		"a correction":                   {[]sheet{{four}, {nine}}, "00"},
		"a correction of a stamped row":  {[]sheet{{saved(four)}, {retyped}}, "00"},
		"a comment is reworded":          {[]sheet{{remark}, {other}}, "00"},
		"a comment moves":                {[]sheet{{remark}, {moved}}, "00"},
		"a mark moves to another sheet":  {[]sheet{{four}, {elsewhere}}, "00"},
		"the stamps are deleted":         {[]sheet{{four}, {saved(nine, four)}, {nine}}, "000"},
		"the page goes back":             {[]sheet{{four}, {saved(nine, four)}, {saved(four, saved(nine, four))}}, "000"},
		"the page removes":               {[]sheet{{remark}, {removal}, {}}, "000"},
		"an item leaves the rubric":      {[]sheet{{typed("dropped", 1, "")}, {}}, "00"},
		"a mark vanishes, and returns":   {[]sheet{{four}, {}, {}, {four}}, "0110"},
		"a lost mark is given again":     {[]sheet{{four}, {}, {nine}}, "010"},
		"a mark's comment vanishes":      {[]sheet{{typed("q", 4, "why")}, {four}}, "01"},
		"one of two comments vanishes":   {[]sheet{{remark, other}, {other}}, "01"},
		"an older value returns":         {[]sheet{{four}, {nine}, {four}, {four}}, "0011"},
		"a save that was never graded":   {[]sheet{{saved(nine, saved(four))}, {saved(four)}}, "01"},
		"a removed comment returns":      {[]sheet{{remark}, {removal}, {remark}}, "001"},
		"a page that did not see it":     {[]sheet{{remark}, {saved(other)}, {saved(other)}, {remark, saved(other)}}, "0110"},
		"an old sheet's other values":    {[]sheet{{nine, remark}, {four}, {four, remark}}, "021"},
		"a correction beside a question": {[]sheet{{nine, remark}, {nine}, {four}}, "011"},
	} {
		var f markedFolder
		var got strings.Builder
		for _, rows := range c.sheets {
			f.grade(rows...)
			fmt.Fprint(&got, len(f.questions["s1"]))
		}
		if got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, &got, c.want)
		}
	}
}

func TestAPastedLineSettlesOnlyItsOwnLoss(t *testing.T) {
	var f markedFolder
	mark := typed("q", 4, "")
	f.grade(mark)
	f.grade()
	f.paste()
	for range 2 {
		if f.grade() {
			t.Error("the line does not settle it")
		}
	}
	f.grade(saved(mark, mark))
	if !f.grade() {
		t.Error("the line settles a later loss too")
	}
}

// Whatever is marked in the page, nothing is questioned. Any older sheet that says something else is, until a paste.
func TestAnOlderSheetIsAlwaysQuestioned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var f markedFolder
		items := []string{"", "q", "r"}
		sheet := make([]result.MarkRow, len(items))
		for i, item := range items {
			sheet[i] = typed(item, -1, "")
		}
		var copies [][]result.MarkRow
		grade := func(rows []result.MarkRow) bool {
			return f.grade(pick.Filter(rows, func(row result.MarkRow) bool { return row.Stamp != nil })...)
		}
		for range rapid.IntRange(1, 12).Draw(t, "edits") {
			copies = append(copies, slices.Clone(sheet))
			i := rapid.IntRange(0, len(items)-1).Draw(t, "place")
			points := result.Points(rapid.IntRange(-1, min(i, 1)*3-1).Draw(t, "points"))
			sheet[i] = saved(typed(items[i], points, rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "comment")), sheet[i])
			if rapid.Bool().Draw(t, "is graded") && grade(sheet) {
				t.Fatalf("an edit is questioned: %v", f.questions)
			}
		}
		grade(sheet)
		older := rapid.SampledFrom(copies).Draw(t, "older")
		differs := !slices.EqualFunc(older, sheet, func(a, b result.MarkRow) bool {
			return samePoints(a.Points, b.Points) && a.Comment == b.Comment
		})
		for range 2 {
			if grade(older) != differs {
				t.Fatalf("it differs: %v; the questions: %v", differs, f.questions)
			}
		}
		f.paste()
		if grade(older) {
			t.Fatalf("a paste leaves %v", f.questions)
		}
	})
}

func TestSharesKeepTeamsAndMarkers(t *testing.T) {
	marked := typed("q", 4, "")
	marked.At.File = "b.csv"
	teams := [][]string{{"s0", "s1"}, {"s2"}, {"s3"}, {"s4"}}
	shares := Shares{}.Deal(teams, []string{"a.csv", "b.csv"}, []result.MarkRow{marked})
	if got := fmt.Sprint(shares.SheetOf); got != "map[s0:1 s1:1 s2:0 s3:0 s4:1]" {
		t.Errorf("got %s", got)
	}
	shares = shares.Deal(teams, []string{"a.csv", "b.csv", "c.csv"}, []result.MarkRow{marked})
	if got := fmt.Sprint(shares.SheetOf); got != "map[s0:1 s1:1 s2:0 s3:2 s4:0]" {
		t.Errorf("with a third sheet, got %s", got)
	}
}
