package grade

import (
	"fmt"
	"slices"

	"gavel/internal/base/unit"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// score scales each result to its problem's points, and works out its final score.
// It returns an item for each score that depends on a time which is not known.
func score(s setup, students intake.Students, class *result.Class) (items []result.Attention) {
	for _, row := range class.Rows() {
		student := row[0].Student
		days := s.freeDays.of(student)
		allowed := days.Left
		for i, p := range s.problems {
			graded := &row[i]
			graded.Rescale(p.worth)
			var a ruling.Adjustments
			if override, found := s.assignment.Policy.Overrides.For(student, p.ID); found {
				a.Override = &override
			}
			work := students.Work(student, p.ID)
			penalty, isKnown := s.assignment.Policy.Late.Penalty(student, arrivalOf(work), allowed)
			if graded.SourceHash != "" {
				a.Penalty = penalty
			}
			if !isKnown && work.HasCode() {
				items = append(items, askTime(*graded, s.assignment.Policy.Late, work.Pushed))
			}
			if a.Override == nil && a.Penalty.FreeDays > 0 {
				days.Used = max(days.Used, a.Penalty.FreeDays)
				items = append(items, s.freeDays.askIfUnsettled(*graded)...)
			}
			*graded = ruling.Chain(*graded, a)
		}
		days.Left -= days.Used
		for i := range row {
			row[i].FreeDays = days
		}
	}
	return items
}

// judgeErrors lists the results that the judge failed on.
func judgeErrors(results []result.Graded) (items []result.Attention) {
	for _, r := range results {
		if r.Verdict == result.JudgeError {
			items = append(items, r.Ask(result.OverridesKey, fmt.Sprintf("%s could not be judged: %s", r.Problem, r.Message)))
		}
	}
	return items
}

// closeCalls lists the scores that hang on a TLE which another run might not repeat.
func closeCalls(results []result.Graded) (items []result.Attention) {
	for _, r := range results {
		if !r.CloseCall {
			continue
		}
		c := r.Cases[slices.IndexFunc(r.Cases, result.Case.IsCloseCall)]
		reason := fmt.Sprintf("its score hangs on a close call: the best run on %s took %s of %s; "+
			"--student judges it again, and an override changes the score",
			c.Name, unit.Seconds(c.CPU.Duration()), unit.Seconds(c.SpeedFactor.Widen(r.Limits.Stated().Duration())))
		items = append(items, r.Ask(result.ReviewedKey, reason))
	}
	return items
}
