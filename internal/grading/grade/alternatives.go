package grade

import (
	"context"
	"maps"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A choiceCheck runs the other readings of a student's files, where gavel's own reading came to nothing.
type choiceCheck struct {
	setup
	in handedIn
	// samples has the plan that runs only a problem's samples, once that is needed.
	samples map[string]*plan.Plan
}

// checkChoices adds an item for each reading that does better on the samples than the one which gavel chose.
func checkChoices(ctx context.Context, s setup, in handedIn, class *result.Class) error {
	check := choiceCheck{setup: s, in: in, samples: map[string]*plan.Plan{}}
	proposals := map[string][]intake.Proposal{}
	for _, row := range class.Rows() {
		better, err := check.student(ctx, row)
		if err != nil {
			return err
		}
		if best := bestReadings(row, better); best != nil {
			proposals[row[0].Student] = best
		}
	}
	in.Propose(proposals)
	return nil
}

// hasFailed reports a result that passes no sample or, if the problem has none, no case.
func hasFailed(g result.Graded) bool {
	return g.Verdict != result.JudgeError && passedSamples(g.Result) == 0
}

func passedSamples(r result.Result) (passed int) {
	cases := r.Ordinary().Cases
	hasSamples := slices.ContainsFunc(cases, func(c result.Case) bool { return c.Public })
	for _, c := range cases {
		if c.Verdict == result.Accepted && (c.Public || !hasSamples) {
			passed++
		}
	}
	return passed
}

// A betterReading is an alternative, with what came of running it.
type betterReading struct {
	intake.Alternative
	// passed counts the samples that it passes, for each problem that it mends.
	passed map[string]int
}

// student lists the readings that do better for one student.
func (c choiceCheck) student(ctx context.Context, row result.Row) (better []betterReading, err error) {
	var failing []string
	for _, g := range row {
		if hasFailed(g) {
			failing = append(failing, g.Problem)
		}
	}
	alternatives, err := c.in.Alternatives(row[0].Student, failing)
	if err != nil {
		return nil, err
	}
	for _, alternative := range alternatives {
		passed, err := c.try(ctx, alternative, row)
		if err != nil {
			return nil, err
		}
		if len(passed) > 0 {
			better = append(better, betterReading{Alternative: alternative, passed: passed})
		}
	}
	return better, nil
}

// try counts the samples that an alternative passes, for each failed problem that it mends. It mends none if it does harm.
func (c choiceCheck) try(ctx context.Context, alternative intake.Alternative, row result.Row) (map[string]int, error) {
	mended := map[string]int{}
	for i, p := range c.problems {
		files, isChanged := alternative.Programs[p.ID]
		if !isChanged {
			continue
		}
		passed, err := c.run(ctx, p, files)
		switch {
		case err != nil:
			return nil, err
		case passed == 0 && p.ID == alternative.Line.Problem:
			return map[string]int{}, nil
		case passed > 0 && alternative.IsLater && p.ID == alternative.Line.Problem:
			mended[p.ID] = passed
		case passed < passedSamples(row[i].Result):
			return map[string]int{}, nil
		case passed > 0 && hasFailed(row[i]):
			mended[p.ID] = passed
		}
	}
	return mended, nil
}

// run counts the samples that a program passes. It takes nil for none.
func (c choiceCheck) run(ctx context.Context, p *problem, files []lang.File) (passed int, err error) {
	l := p.page.Languages.LanguageOf(files)
	if l == nil {
		return 0, nil
	}
	if c.samples[p.ID] == nil {
		hasSamples := slices.ContainsFunc(p.plan.Cases(), func(c engine.Case) bool { return c.Public })
		selection := plan.Selection{SamplesOnly: hasSamples, Void: p.voids, Skip: result.SkipDecided}
		if c.samples[p.ID], err = plan.New(p.Problem, selection); err != nil {
			return 0, err
		}
	}
	samples := c.samples[p.ID]
	job := samples.Job(files[0].Name, lang.Source{Language: l, Files: files})
	results, err := c.engine.JudgeAll(ctx, samples.Store, []engine.Job{job}, nil)
	if err != nil {
		return 0, err
	}
	return passedSamples(results[0]), nil
}

// bestReadings takes the best reading for each problem. Where a person is asked already, a tie leaves the choice to them.
func bestReadings(row result.Row, better []betterReading) (proposals []intake.Proposal) {
	slices.SortStableFunc(better, func(a, b betterReading) int { return len(b.passed) - len(a.passed) })
	isMended := map[string]bool{}
	for _, g := range row {
		rivals := slices.DeleteFunc(slices.Clone(better), func(r betterReading) bool { return r.passed[g.Problem] == 0 })
		if len(rivals) == 0 || isMended[g.Problem] {
			continue
		}
		best := slices.MaxFunc(rivals, func(a, b betterReading) int { return a.passed[g.Problem] - b.passed[g.Problem] })
		isTie := func(other betterReading) bool {
			hasOtherFile := other.Line.File != best.Line.File && other.passed[g.Problem] == best.passed[g.Problem]
			hasOtherProblem := other.Line.File == best.Line.File && other.Line.Problem != best.Line.Problem
			return hasOtherFile || hasOtherProblem
		}
		if (g.Status == result.NotJudged || best.IsLater) && slices.ContainsFunc(better, isTie) {
			continue
		}
		problems := slices.Sorted(maps.Keys(best.passed))
		for _, problem := range problems {
			isMended[problem] = true
		}
		reason := describeReading(best.Alternative, problems)
		proposals = append(proposals, intake.Proposal{Alternative: best.Alternative, Mends: problems, Reason: reason})
	}
	return proposals
}

func describeReading(alternative intake.Alternative, problems []string) string {
	line := alternative.Line
	reading := "read as work for " + line.Problem
	switch {
	case alternative.IsUnplaced:
		return "its name does not say which problem it is for, and it passes samples of " + line.Problem
	case alternative.IsLater:
		return "it came after the program for " + line.Problem + ", and passes samples when it is read as " + line.As
	case line.Ignore:
		reading = "left out"
	case line.As != "":
		reading = "read as " + line.As
	}
	return "with this file " + reading + ", the work passes samples of " + text.List(problems) + ", and otherwise none"
}
