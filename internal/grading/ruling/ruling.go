// Package ruling turns judged results into final scores.
//
// It is pure: a result, when its work came in, and the staff's decisions go in,
// and the final score comes out, with each step to it kept apart. It also looks
// over a class's results for what a person should see, and then changes no score.
package ruling

import (
	"path"
	"slices"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/report/result"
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
	// Bonus allows a score above the problem's points.
	Bonus  bool
	Reason string
	// Time is when the work came. IsForAll says that the same line gives it for all of the student's problems.
	Time     time.Time `json:",omitzero"`
	IsForAll bool      `json:",omitempty"`
	// IsContradicted says that the LMS calls the work late, and the time does not.
	IsContradicted bool `json:",omitempty"`
	// About is the question that a review answers. It is "" for those that hold no score back.
	About string `json:",omitempty"`
	// Work is the version that it was made about. It is "" if the line does not say.
	Work result.SourceVersion `json:",omitempty"`
	At   fault.Position
}

// Decisions is a list in the assignment file.
type Decisions []Decision

// For finds the last decision about a student's work on a problem.
func (d Decisions) For(student, problem string) (decision Decision, found bool) {
	for _, each := range slices.Backward(d) {
		if each.Student == student && each.Problem == problem && each.About == "" {
			return each, true
		}
	}
	return Decision{}, false
}

// Has reports whether there is a decision about a problem's case.
func (d Decisions) Has(problem, caseName string) bool {
	return slices.ContainsFunc(d, func(each Decision) bool {
		matched, _ := path.Match(each.Case, caseName)
		return each.Problem == problem && (matched || each.Case == caseName)
	})
}

// Adjustments are all that stands between a judged score and the final one.
type Adjustments struct {
	Penalty Penalty
	// HasFloor says that the score may not fall below the result's EarlierScores.
	HasFloor bool
	// Override is nil unless the staff have set the score.
	Override *Decision
	// IsHeld says that there is no final score until a person has settled an item.
	IsHeld bool
}

// CheckOverride refuses a score above a problem's points, which is most often a slip.
func CheckOverride(override Decision, most result.Points) error {
	if override.Score > most && !override.Bonus {
		return override.At.Errorf("%v is more than the %v points of %s; correct it, or add bonus: true",
			override.Score, most, override.Problem)
	}
	return nil
}
