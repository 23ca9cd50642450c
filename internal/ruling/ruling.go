// Package ruling turns judged results into final scores.
//
// It is pure: a result, when its work came in, and the staff's decisions go in,
// and the final score comes out. Each step is a function of its own.
package ruling

import (
	"slices"

	"gavel/internal/fault"
	"gavel/internal/result"
)

// Policy is what the staff have said about scores.
type Policy struct {
	Late      Lateness
	Overrides Decisions
	// NeverLower forbids a regrade to lower the score of an unchanged submission.
	NeverLower bool
}

// A Decision is one that a person made, with its reason. Each kind uses some of the fields.
type Decision struct {
	Student string
	Problem string
	Case    string
	Score   result.Points
	Reason  string
	At      fault.Position
}

// Decisions is a list in the assignment file.
type Decisions []Decision

// For finds the last decision about a student's work on a problem.
func (d Decisions) For(student, problem string) (decision Decision, found bool) {
	for _, each := range slices.Backward(d) {
		if each.Student == student && each.Problem == problem {
			return each, true
		}
	}
	return Decision{}, false
}

// Score gives a result, which is out of its problem's points already, its penalty and its final score.
func (p Policy) Score(g result.Graded, arrival Arrival) (result.Graded, error) {
	if g.Score != nil {
		penalty, err := p.Late.Penalty(g.Student, arrival)
		if err != nil {
			return g, err
		}
		g.Penalty = (*g.Score * result.Points(penalty.Share)).Rounded()
		g.Remark = penalty.Remark
		g.FinalScore = new((*g.Score - g.Penalty).Rounded())
	}
	if override, found := p.Overrides.For(g.Student, g.Problem); found {
		g.FinalScore = &override.Score
		g.Remark = "set by the staff: " + override.Reason
		g.Overridden = true
	}
	return g, nil
}
