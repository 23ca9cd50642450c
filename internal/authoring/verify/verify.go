// Package verify checks that a problem is sound, and proposes its time limits.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report/result"
)

// A verifier examines cases that were just built, and found to be current.
type verifier struct{ *casebuild.Build }

// Verify proves a problem sound: its cases are valid, current and not weak, and
// each solution gets its verdict. With everyCase, a rejected solution is not stopped
// at its first failure.
func Verify(
	ctx context.Context, e *engine.Engine, p *course.Problem, everyCase bool, progress result.Progress,
) (*result.CheckReport, error) {
	solutions, err := p.Programs().Solutions()
	if err != nil {
		return nil, err
	}
	built, report, err := casebuild.Check(ctx, e, p, progress)
	if err != nil {
		return nil, err
	}
	// Verdicts on cases that are invalid or stale would prove nothing.
	if report.Failed() {
		return report, nil
	}
	v := verifier{built}
	measures, err := v.measure(ctx)
	if err != nil {
		return nil, err
	}
	report.Findings = slices.Concat(report.Findings, v.duplicates(), v.greetingWarnings(), v.sharedFileWarnings())
	v.warnOfUnreached(report, measures.Sizes)
	v.reportMeasures(report, measures)
	mustPass := func(s course.Solution) bool { return s.Verdicts[0] == result.Accepted }
	if !slices.ContainsFunc(solutions, mustPass) {
		report.Unchecked = true
		at := fault.In(p.Course.Show(p.Programs().ReferenceDir()))
		report.Warn(result.CheckSolution, at,
			"no solution shows that the problem can be solved within its limits; add one here, such as solution.py")
	}
	plan, err := plan.New(p, plan.Selection{})
	if err != nil {
		return nil, err
	}
	jobs := make([]engine.Job, len(solutions))
	for i, s := range solutions {
		source, err := p.Programs().Load(s.Path)
		if err != nil {
			return nil, err
		}
		jobs[i] = plan.Job(s.Name, source)
		if !everyCase && p.Scoring == course.ScoreAll && s.Score == nil {
			jobs[i].Skip = result.SkipAfterRejection
		}
	}
	judgeAll := func(jobs []engine.Job) ([]result.Result, error) {
		for _, job := range jobs {
			progress(len(job.Cases), 0)
		}
		return e.JudgeAll(ctx, plan.Store, jobs, func(cases int) { progress(0, cases) })
	}
	results, err := judgeAll(jobs)
	if err != nil {
		return nil, err
	}
	for i, s := range solutions {
		addSolution(report, fault.In(p.Course.Show(s.Path)), s, results[i])
	}
	if p.StressTests && p.Shape == nil {
		reach, err := v.measureStressCases(ctx)
		if err != nil {
			return nil, err
		}
		reportStressCases(report, p, reach)
	}
	if err := v.tryLazyPrograms(report, plan, judgeAll); err != nil {
		return nil, err
	}
	warnOfChecks(report, p, solutions, results)
	if p.WantsPractice() && !report.Failed() {
		if err := warnOfPractice(ctx, e, p, report); err != nil {
			return nil, err
		}
	}
	return report, checkTimeLimit(report, p, jobs, e.Speed(), judgeAll)
}

func addSolution(r *result.CheckReport, at fault.Position, s course.Solution, got result.Result) {
	var complaint string
	switch {
	case got.Verdict == result.JudgeError:
		complaint = "it could not be judged: " + got.Message.English
	case !slices.Contains(s.Verdicts, got.Verdict):
		complaint = fmt.Sprintf("it must get %s, but gets %s", result.SpellVerdicts(s.Verdicts), got.Verdict)
		if got.Verdict == result.Accepted {
			complaint += "; add a case that stops it, or move it to accepted/"
		} else if c := got.First(result.Verdict.Rejects); c != nil {
			complaint += fmt.Sprintf(" on %s: %s", c.Name, reference.DescribeFailure(*c))
		} else {
			complaint += ": " + got.Message.English
			if got.Detail != nil {
				complaint += "\n" + got.Detail.CompilerMessage()
			}
		}
	case s.Score != nil && (got.Score == nil || math.Abs(float64(*got.Score-*s.Score)) > 0.005):
		complaint = fmt.Sprintf("it must score %v, but scores %v", *s.Score, *cmp.Or(got.Score, new(result.Points)))
	}
	r.Solutions = append(r.Solutions, result.SolutionReport{
		Expected:      s.Verdicts,
		ExpectedScore: s.Score,
		OK:            complaint == "",
		Result:        got,
	})
	if complaint != "" {
		finding := result.NewFinding(result.SeverityError, result.CheckSolution, at, "", "%s", complaint)
		r.Findings = append(r.Findings, finding)
	}
}

func (v verifier) duplicates() (findings []result.Finding) {
	first := map[content.Digest]*casebuild.Case{}
	for _, d := range v.Cases {
		// The default set has no entry to change.
		if d.Test != nil && d.Test.Usual {
			continue
		}
		// Two groups may well need the same case.
		key := content.Key(d.InputDigest, v.groupsOf(d.Name))
		earlier, twice := first[key]
		if !twice {
			first[key] = d
			continue
		}
		at := fault.In(v.Problem.Course.Show(cmp.Or(d.Paths()...)))
		if d.Test != nil {
			at = d.Test.Position
		}
		findings = append(findings, result.NewFinding(result.SeverityWarning, result.CheckDuplicate, at, d.Name,
			"case %s is a duplicate of %s; remove or change one", d.Name, earlier.Name))
	}
	return findings
}

func (v verifier) groupsOf(name string) (groups []string) {
	for _, group := range v.Problem.Groups {
		if group.Holds(name) {
			groups = append(groups, group.Name)
		}
	}
	return groups
}

// warnOfUnreached warns of the bounds that no case touches, other than those that the sizes account for.
func (v verifier) warnOfUnreached(r *result.CheckReport, sizes []result.SizeReach) {
	if v.Problem.Shape == nil {
		return
	}
	for _, bound := range v.Problem.Shape.Unreached(reachedBy(v.Cases)) {
		isAccountedFor := func(size result.SizeReach) bool {
			return size.Name == bound.Name && (!size.Reached || size.Reachable < size.Bound)
		}
		if bound.Upper && slices.ContainsFunc(sizes, isAccountedFor) {
			continue
		}
		end := "lower"
		if bound.Upper {
			end = "upper"
		}
		r.Warn(result.CheckBounds, v.Problem.Manifest(),
			"no case reaches the %s bound of %s, which is %s; add a tests entry with random: {%s: %q}",
			end, bound.Name, bound.Text, bound.Name, bound.Text)
	}
}

// sharedFileWarnings names the files of a suite that a sample needs, and that hold a secret test.
func (v verifier) sharedFileWarnings() []result.Finding {
	if !v.Problem.Traits.ListsTests {
		return nil
	}
	sorted, _ := v.Problem.CaseFolder().SortSuiteFiles() // Judging the solutions reports the error.
	if sorted.Withheld == nil {
		return nil
	}
	return []result.Finding{result.NewFinding(result.SeverityWarning, result.CheckSolver, v.Problem.Listing().Position, "",
		"%s holds secret tests too, so a sample there shows students only its verdict; move the samples to a file of their own",
		text.List(sorted.Withheld))}
}

// warnOfPractice names the wrong solutions that a student's repository would accept.
func warnOfPractice(ctx context.Context, e *engine.Engine, p *course.Problem, r *result.CheckReport) error {
	practice, err := explain.ChoosePractice(ctx, e, p, true, nil)
	if errors.Is(err, explain.ErrNoPractice) {
		return nil
	}
	if practice.Passing != nil {
		r.Warn(result.CheckPractice, p.Manifest(), "%s", practice.Warning())
	}
	return err
}
