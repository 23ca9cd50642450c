package ruling

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/base/fault"
	"gavel/internal/report/result"
)

var sampleRubric = []result.RubricItem{{Name: "quality", Points: 20}, {Name: "proof", Points: 5, Problem: "b"}}

func markRow(item string, points result.Points, source result.SourceVersion) result.MarkRow {
	return result.MarkRow{Student: "s1", Item: item, Points: &points, Source: source}
}

func TestCheckRows(t *testing.T) {
	scheme := Scheme{Rubric: sampleRubric, Problems: []string{"a", "b"}, Students: []string{"s1", "t", "T"}, FoldID: strings.ToLower}
	one := new(result.Points(1))
	for _, c := range []struct {
		row  result.MarkRow
		want string
	}{
		{row: result.MarkRow{Student: "S1", Item: "Quality", Points: new(result.Points(7))}},
		{row: result.MarkRow{Student: "T", Item: "quality", Points: one}},
		{row: markRow("quality", 8, ""), want: "m:3: this row gives s1 8 for quality, and m:2 gives 7"},
		{row: markRow("proof", 5.5, ""), want: "m:3: 5.5 is out of range for proof"},
		{row: markRow("proof", -1, ""), want: "m:3: -1 is out of range for proof"},
		{row: markRow("qualty", 1, ""), want: `m:3: the rubric has no item "qualty"; did you mean`},
		{row: markRow("", 1, ""), want: "m:3: these points are for no item"},
		{row: result.MarkRow{Student: "s2", Item: "proof", Points: one}, want: `m:3: there is no student "s2"`},
		{row: result.MarkRow{Item: "proof", Points: one}, want: "m:3: this row has no student"},
		{row: result.MarkRow{Student: "s1", Item: "proof", Points: one, OutOf: one}, want: "m:3: proof is out of 5"},
		{row: result.MarkRow{Student: "s1", Item: "proof", Points: one, Line: 2}, want: "m:3: a mark is for no one line"},
		{row: result.MarkRow{Student: "s1", Item: "proof", Points: one, Problem: "a"}, want: "m:3: proof is an item of problem b"},
		{row: result.MarkRow{Student: "s1", Comment: "odd", Line: 2}, want: "m:3: a comment on a line needs its problem"},
		{row: result.MarkRow{Student: "s1", Comment: "odd", Problem: "c"}, want: `m:3: "c" is not being graded`},
	} {
		first := markRow("quality", 7, "")
		first.At = fault.Position{File: "m", Line: 2}
		c.row.At = fault.Position{File: "m", Line: 3}
		_, err := scheme.CheckRows([]result.MarkRow{first, c.row})
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v, want %q", c.row, err, c.want)
		}
	}
}

// resultsWith gives 10 of 10 for each source. "" is a problem that is missing.
func resultsWith(a, b string) (row result.Row) {
	for i, hash := range []string{a, b} {
		g := result.Graded{Student: "s1", SourceHash: hash, Files: result.ProgramAsWhole(hash)}
		g.Problem = []string{"a", "b"}[i]
		g.MaxScore = 10
		g.Status = result.Missing
		if hash != "" {
			g.Status = result.Judged
			g.FinalScore = new(result.Points(10))
		}
		row = append(row, g)
	}
	return row
}

func TestMarksJoinTheTotal(t *testing.T) {
	before, now := resultsWith("old", "same"), resultsWith("new", "same")
	oldVersion, newVersion := VersionOf(before, ""), VersionOf(now, "")
	proof := markRow("proof", 5, "")
	proof.Problem = "b"
	staleAlready, _ := Marking{Rubric: sampleRubric, Rows: []result.MarkRow{markRow("quality", 7, ""), proof}}.Apply(before)
	staleAlready.Results = now

	for name, c := range map[string]struct {
		marking   Marking
		results   result.Row
		want      string
		attention int
	}{
		"all marked":       {marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, ""), proof}}, results: now, want: "judged 32"},
		"a zero is a mark": {marking: Marking{Rows: []result.MarkRow{markRow("quality", 0, ""), proof}}, results: now, want: "judged 25"},
		"one is awaited":   {marking: Marking{Rows: []result.MarkRow{proof}}, results: now, want: "not_marked"},
		"nothing came":     {results: resultsWith("", ""), want: "missing"},
		"nothing came for an item's problem": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, "")}}, results: resultsWith("new", ""), want: "judged 17",
		},
		"only a report came": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, "")}}, results: resultsWith("", ""), want: "judged 7",
		},
		"the row names an old source": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, oldVersion), proof}},
			results: now, want: "not_marked", attention: 1,
		},
		"a second sheet has marked the new one": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, oldVersion), markRow("quality", 7, newVersion), proof}},
			results: now, want: "judged 32",
		},
		"the marks stand": {
			marking: Marking{
				Rows:      []result.MarkRow{markRow("quality", 7, oldVersion), proof},
				Standings: []Standing{{Student: "s1", Source: newVersion}},
			},
			results: now, want: "judged 32",
		},
		"the mark and the new source come together": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, ""), proof}, Earlier: result.Record{Results: before}},
			results: now, want: "not_marked", attention: 1,
		},
		"a regrade does not settle it": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 7, ""), proof}, Earlier: staleAlready},
			results: now, want: "not_marked", attention: 1,
		},
		"other points do": {
			marking: Marking{Rows: []result.MarkRow{markRow("quality", 8, ""), proof}, Earlier: staleAlready},
			results: now, want: "judged 33",
		},
	} {
		c.marking.Rubric, c.marking.Ledger = sampleRubric, Ledger{}
		record, _ := c.marking.Apply(c.results)
		total := record.Total()
		got := fmt.Sprint(total.Status, " ", total.Points)
		if !strings.HasPrefix(got+" ", c.want+" ") || total.Most != 45 || len(OutdatedMarks(record)) != c.attention {
			t.Errorf("%s: got %s of %v with %v, want %s", name, got, total.Most, OutdatedMarks(record), c.want)
		}
	}
}
