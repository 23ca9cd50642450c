package grade

import (
	"fmt"
	"slices"

	"gavel/internal/intake"
	"gavel/internal/result"
	"gavel/internal/ruling"
	"gavel/internal/unit"
)

// score scales each result to its problem's points, and works out its final score.
func score(s setup, students intake.Students, results []result.Graded) ([]result.Graded, error) {
	for p, graded := range byProblem(s.problems, results) {
		graded.Rescale(p.worth)
		adjustments, err := s.assignment.Policy.Adjustments(*graded, arrivalOf(students.Work(graded.Student, p.ID)))
		if err != nil {
			return nil, err
		}
		*graded = ruling.Chain(*graded, adjustments)
	}
	return results, nil
}

// arrivalOf takes nil for no work.
func arrivalOf(work *intake.Work) ruling.Arrival {
	if work == nil {
		return ruling.Arrival{}
	}
	return ruling.Arrival{Time: work.Submitted, Due: work.Due, Late: work.Late, OnTime: work.OnTime}
}

// withoutOverridden drops the items whose every held score the staff have set.
func withoutOverridden(items []result.Attention, overrides ruling.Decisions) []result.Attention {
	return slices.DeleteFunc(items, func(item result.Attention) bool {
		isOpen := func(problem string) bool {
			_, overridden := overrides.For(item.Student, problem)
			return !overridden
		}
		return len(item.Holds) > 0 && !slices.ContainsFunc(item.Holds, isOpen)
	})
}

// judgeErrors lists the results that the judge failed on, and that nobody has given a score.
func judgeErrors(results []result.Graded) (items []result.Attention) {
	for _, r := range results {
		if r.Verdict == result.JudgeError && !r.Overridden {
			items = append(items, result.Attention{
				Student:    r.Student,
				File:       r.Submission,
				Problem:    r.Problem,
				Reason:     fmt.Sprintf("%s could not be judged: %s", r.Problem, r.Message),
				Settlement: result.SettleOverride(r.Student, r.Problem, result.ScoreWord),
			})
		}
	}
	return items
}

// closeCalls lists the scores that hang on a TLE which another run might not repeat.
func closeCalls(results []result.Graded, reviewed ruling.Decisions) (items []result.Attention) {
	for _, r := range results {
		if _, seen := reviewed.For(r.Student, r.Problem); !r.CloseCall || r.Overridden || seen {
			continue
		}
		c := r.Cases[slices.IndexFunc(r.Cases, result.Case.IsCloseCall)]
		reason := fmt.Sprintf("its score hangs on a close call: the best run on %s took %s of %s; "+
			"--student judges it again, and an override changes the score",
			c.Name, unit.Seconds(c.CPU.Duration()), unit.Seconds(c.SpeedFactor.Widen(r.Limits.Stated().Duration())))
		items = append(items, result.Attention{
			Student:    r.Student,
			File:       r.Submission,
			Problem:    r.Problem,
			Reason:     reason,
			Settlement: result.SettleWork("reviewed", r.Student, r.Problem),
		})
	}
	return items
}

// compareWithEarlier keeps the scores that may not fall, and lists those that have changed.
func compareWithEarlier(class *result.Class, earlier earlierGrading, neverLower bool) (changes []result.Change) {
	for i := range class.Results {
		now := &class.Results[i]
		before, regraded := earlier.results[keyOf(now)]
		if neverLower {
			*now = ruling.KeepEarlier(*now, before)
		}
		if regraded && ruling.Changed(*now, before) {
			changes = append(changes, result.Change{Before: &before, After: now})
		}
	}
	return changes
}
