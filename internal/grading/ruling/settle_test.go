package ruling

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/report/result"
)

// workOf is student s's result for add, with a program and perhaps a report. It is missing if the program is "".
func workOf(program, report string) result.Graded {
	g := result.Graded{Student: "s", Result: result.Result{Problem: "add", Status: result.Missing, MaxScore: 100}}
	if program != "" {
		g.Status, g.Score, g.SourceHash = result.Judged, points(70), "whole-"+strings.ToLower(program)
		g.Files.Program = []result.Fingerprint{result.Fingerprint(program)}
	}
	if report != "" {
		g.Files.Other = []result.Fingerprint{result.Fingerprint(report)}
	}
	return g
}

func TestADecisionHoldsForTheWorkThatItWasMadeAbout(t *testing.T) {
	first := workOf("a", "")
	tests := []struct {
		name string
		// The line is added after the first of the gradings.
		gradings []result.Graded
		names    result.SourceVersion
		stands   bool
	}{
		{name: "the same work", gradings: []result.Graded{first, first, first}, stands: true},
		{name: "newer work with the line", gradings: []result.Graded{first, workOf("b", "")}},
		{name: "newer work after it", gradings: []result.Graded{first, first, workOf("b", "")}},
		{name: "a regrade settles nothing", gradings: []result.Graded{first, workOf("b", ""), workOf("b", "")}},
		{name: "the old work again", gradings: []result.Graded{first, workOf("b", ""), first}, stands: true},
		{name: "the same program in other bytes", gradings: []result.Graded{first, workOf("A", "")}, stands: true},
		{name: "work where there was none", gradings: []result.Graded{workOf("", ""), first}},
		{name: "a new report", gradings: []result.Graded{workOf("a", "x"), workOf("a", "y")}},
		{name: "a report is taken away", gradings: []result.Graded{workOf("a", "x"), first}, stands: true},
		{name: "a file turns out to be the program", gradings: []result.Graded{workOf("", "a"), first}, stands: true},
		{name: "a line that names older work", gradings: []result.Graded{workOf("b", ""), workOf("b", "")}, names: first.Version()},
		{name: "a line that names the newer", gradings: []result.Graded{workOf("b", ""), first}, names: first.Version(), stands: true},
	}
	for _, test := range tests {
		for _, key := range []string{result.OverridesKey, result.ReviewedKey, result.AllowedKey} {
			t.Run(test.name+" under "+key, func(t *testing.T) {
				s := StaffDecisions{Ledger: Ledger{}}
				line := Decision{Student: "s", Problem: "add", Score: 5, Work: test.names}
				var class *result.Class
				for _, g := range test.gradings {
					var a Adjustments
					if s.Lines[result.OverridesKey] != nil {
						a.Override = &line
					}
					class = &result.Class{Problems: []string{"add"}, Results: []result.Graded{Chain(g, a)}}
					s.Apply(class)
					s.Lines = Lines{key: {line}}
					s.Earlier = map[string]result.Record{"s": class.Records()[0]}
				}
				isHeld := class.Results[0].FinalStatus() == result.NotJudged
				if (len(class.Attention) == 0) != test.stands || isHeld != (!test.stands && key == result.OverridesKey) {
					t.Errorf("held: %v, with %+v", isHeld, class.Attention)
				}
			})
		}
	}
}

func TestAnItemHoldsAScoreUntilItsLineComes(t *testing.T) {
	line := Decisions{{Student: "s", Problem: "add"}}
	other := Decisions{{Student: "s", Problem: "add", About: "removal"}}
	for name, test := range map[string]struct {
		lines Lines
		about string
		want  string
	}{
		"no line":                      {want: "1 not_judged AC"},
		"its own":                      {lines: Lines{result.ReviewedKey: line}, want: "0 judged AC"},
		"an override":                  {lines: Lines{result.OverridesKey: line}, want: "0 judged AC"},
		"one of another kind":          {lines: Lines{result.AllowedKey: line}, want: "1 not_judged AC"},
		"the files may be others":      {about: result.AboutReading, want: "1 not_judged SKIP"},
		"a review of another question": {about: "draft", lines: Lines{result.ReviewedKey: other}, want: "1 not_judged AC"},
		"one that names none":          {about: "draft", lines: Lines{result.ReviewedKey: line}, want: "0 judged AC"},
	} {
		g := Chain(workOf("a", ""), Adjustments{})
		g.Verdict = result.Accepted
		item := g.Ask(result.ReviewedKey, "it is a draft")
		item.Holds, item.About = []string{"add"}, test.about
		class := &result.Class{Problems: []string{"add"}, Results: []result.Graded{g}, Attention: []result.Attention{item}}
		StaffDecisions{Lines: test.lines, Ledger: Ledger{}}.Apply(class)
		if got := fmt.Sprint(len(class.Attention), " ", class.Results[0].FinalStatus(), " ", class.Results[0].Verdict); got != test.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAMarkHoldsForTheWorkThatItWasMadeOn(t *testing.T) {
	marked := workOf("a", "x")
	for name, test := range map[string]struct {
		now    result.Graded
		source result.SourceVersion
		holds  bool
	}{
		"a replaced report":              {now: workOf("a", "y"), source: marked.Version()},
		"a report that is taken away":    {now: workOf("a", ""), source: marked.Version(), holds: true},
		"nothing is left":                {now: workOf("", ""), source: marked.Version()},
		"the files change their roles":   {now: workOf("x", "a"), source: marked.Version(), holds: true},
		"a released sheet":               {now: marked, source: programVersion(result.Row{marked}), holds: true},
		"that, and a replaced report":    {now: workOf("a", "y"), source: programVersion(result.Row{marked})},
		"no source, and a replaced one":  {now: workOf("a", "y")},
		"no source, and the same report": {now: marked, holds: true},
	} {
		m := Marking{Ledger: Ledger{}, Earlier: result.Record{Results: result.Row{marked}}}
		m.Ledger.RecordStudent(m.Earlier.Results)
		now := result.Row{test.now}
		if holds := m.sourceOf(result.MarkRow{Student: "s", Source: test.source}, now) == VersionOf(now, ""); holds != test.holds {
			t.Errorf("%s: it holds: %v", name, holds)
		}
	}
}
