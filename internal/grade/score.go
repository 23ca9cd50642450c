package grade

import (
	"fmt"
	"slices"

	"gavel/internal/intake"
	"gavel/internal/result"
	"gavel/internal/ruling"
)

// score scales each result to its problem's points, and works out its final score.
func score(s setup, students intake.Students, results []result.Graded) ([]result.Graded, error) {
	for p, graded := range byProblem(s.problems, results) {
		graded.Rescale(p.worth)
		scored, err := s.assignment.Policy.Score(*graded, arrivalOf(students.Work(graded.Student, p.ID)))
		if err != nil {
			return nil, err
		}
		*graded = scored
	}
	return results, nil
}

// arrivalOf takes nil for no work.
func arrivalOf(work *intake.Work) ruling.Arrival {
	if work == nil {
		return ruling.Arrival{}
	}
	return ruling.Arrival{Time: work.Submitted, Late: work.Late, OnTime: work.OnTime}
}

// withoutOverridden drops the items that an override has settled.
func withoutOverridden(items []result.Attention, results []result.Graded) []result.Attention {
	type upload struct{ student, file string }
	overridden := map[upload]bool{}
	for _, r := range results {
		if r.Overridden {
			overridden[upload{student: r.Student, file: r.Submission}] = true
		}
	}
	return slices.DeleteFunc(items, func(item result.Attention) bool {
		return item.Key == "overrides" && overridden[upload{student: item.Student, file: item.File}]
	})
}

// judgeErrors lists the results that the judge failed on, and that nobody has given a score.
func judgeErrors(results []result.Graded) (items []result.Attention) {
	for _, r := range results {
		if r.Verdict == result.JudgeError && !r.Overridden {
			items = append(items, result.Attention{
				Student:    r.Student,
				File:       r.Submission,
				Reason:     fmt.Sprintf("%s could not be judged: %s", r.Problem, r.Message),
				Settlement: result.SettleOverride(r.Student, r.Problem, "SCORE"),
			})
		}
	}
	return items
}

// compareWithEarlier keeps the scores that may not fall, and lists those that have changed.
func compareWithEarlier(class *result.Class, earlier earlierResults, neverLower bool) (changes []result.Change) {
	for i := range class.Results {
		now := &class.Results[i]
		before, regraded := earlier[keyOf(now)]
		if neverLower {
			*now = ruling.KeepHigher(*now, before)
		}
		if regraded && ruling.Changed(*now, before) {
			changes = append(changes, result.Change{Before: &before, After: now})
		}
	}
	return changes
}
