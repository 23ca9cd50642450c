package author

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report/result"
)

// With this flag, a testlib validator says of each number that it reads by name whether it met its bounds.
var overviewArgs = []string{"--testOverviewLogFileName", "/dev/fd/1"}

var (
	boundsHit      = regexp.MustCompile(`(?m)^"(.+)":((?: m(?:in|ax)-value-hit)*)$`)
	constantBounds = regexp.MustCompile(`(?m)^constant-bounds "(.+)": \S+ ([^\s?]+)$`)
)

// measureStressCases says how near the limits the cases come, where nothing describes the input.
func (g *generation) measureStressCases(ctx context.Context) (*result.StressReach, error) {
	reach := &result.StressReach{Reached: []string{}, Unreached: []string{}}
	isReached := map[string]bool{}
	bounds := map[string]string{}
	for _, d := range g.cases {
		size, err := g.sizeOf(d)
		if err != nil {
			return nil, err
		}
		reach.LargestInput = max(reach.LargestInput, size)
		overview, err := g.overviewOf(ctx, course.JoinInput(g.parts(d)))
		if err != nil {
			return nil, err
		}
		for _, m := range boundsHit.FindAllStringSubmatch(overview, -1) {
			isReached[m[1]] = isReached[m[1]] || strings.Contains(m[2], "max")
		}
		for _, m := range constantBounds.FindAllStringSubmatch(overview, -1) {
			bounds[m[1]] = " (" + m[2] + ")"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isReached)) {
		if isReached[name] {
			reach.Reached = append(reach.Reached, name+bounds[name])
		} else {
			reach.Unreached = append(reach.Unreached, name+bounds[name])
		}
	}
	return reach, nil
}

// overviewOf joins what the problem's testlib validators log about an input.
func (g *generation) overviewOf(ctx context.Context, input content.Source) (overview string, err error) {
	for _, named := range g.problem.Validators {
		validator, err := g.helper(ctx, named)
		if err != nil {
			return "", err
		}
		if plan.ConventionOf(validator.Program.Source) != compare.Testlib {
			continue
		}
		validator.Args = slices.Concat(validator.Args, overviewArgs)
		keep := func(_ engine.HelperRun, output content.Source) error {
			logged, err := output.ReadAll()
			overview += string(logged)
			return err
		}
		if err := g.engine.RunHelper(ctx, validator.Helper, validator.built, input, keep); err != nil {
			return "", err
		}
	}
	return overview, nil
}

// reportStressCases says what is known of cases that were not made to be strong. It follows the solutions' results.
func reportStressCases(r *result.CheckReport, p *course.Problem, reach *result.StressReach) {
	r.Measures.Stress = reach
	r.Unproven = true
	told := []string{"the largest input has " + text.Count(reach.LargestInput, "byte")}
	if len(r.Solutions) > 0 && r.Solutions[0].Result.CPU != nil {
		solver := r.Solutions[0].Result
		told = append(told, solver.Submission+" needs at most "+unit.Seconds(solver.CPU.Duration())+" of "+unit.Seconds(p.TimeLimit))
	}
	switch {
	case len(reach.Unreached) > 0:
		r.Weak = true
		told = append(told, "by the validator, no case has the upper bound of "+text.List(reach.Unreached))
	case len(reach.Reached) > 0:
		told = append(told, "by the validator, the cases meet the upper bounds of "+text.List(reach.Reached)+", if not all at once")
	default:
		told = append(told, "no validator tells which bounds they meet")
	}
	r.Findings = append(r.Findings, newFinding(result.SeverityWarning, result.CheckWeak, p.Manifest(), "",
		"these cases were made for stress tests, so a slow program may pass them: %s. "+
			"Describe the input under input, add large cases, and then remove stress_tests", strings.Join(told, "; ")))
}
