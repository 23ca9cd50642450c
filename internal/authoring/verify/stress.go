package verify

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

var (
	boundsHit      = regexp.MustCompile(`(?m)^"(.+)":((?: m(?:in|ax)-value-hit)*)$`)
	constantBounds = regexp.MustCompile(`(?m)^constant-bounds "(.+)": \S+ ([^\s?]+)$`)
)

// measureStressCases says how near the limits the cases come, where nothing describes the input.
func (v verifier) measureStressCases(ctx context.Context) (*result.StressReach, error) {
	reach := &result.StressReach{Reached: []string{}, Unreached: []string{}}
	isReached := map[string]bool{}
	bounds := map[string]string{}
	for _, d := range v.Cases {
		size, err := v.sizeOf(d)
		if err != nil {
			return nil, err
		}
		reach.LargestInput = max(reach.LargestInput, size)
		overview, err := v.BoundsLog(ctx, course.JoinInput(v.Parts(d)))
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

// reportStressCases says what is known of cases that were not made to be strong. It follows the solutions' results.
func reportStressCases(r *result.CheckReport, p *course.Problem, reach *result.StressReach) {
	r.Measures.Stress = reach
	r.Unproven = true
	told := []string{"the largest input has " + text.Count(reach.LargestInput, "byte")}
	if len(r.Solutions) > 0 && r.Solutions[0].Result.CPU != nil {
		solver := r.Solutions[0].Result
		told = append(told, solver.Submission+" needs at most "+unit.Seconds(solver.CPU.Duration())+
			" of "+unit.Seconds(p.TimeLimit))
	}
	switch {
	case len(reach.Unreached) > 0:
		r.Weak = true
		told = append(told, "by the validator, no case has the upper bound of "+text.List(reach.Unreached))
	case len(reach.Reached) > 0:
		told = append(told, "by the validator, the cases meet the upper bounds of "+text.List(reach.Reached)+
			", if not all at once")
	default:
		told = append(told, "no validator tells which bounds they meet")
	}
	r.Warn(result.CheckWeak, p.Manifest(),
		"these cases were made for stress tests, so a slow program may pass them: %s. "+
			"Describe the input under input, add large cases, and then remove stress_tests", strings.Join(told, "; "))
}
