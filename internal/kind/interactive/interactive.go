// Package interactive is the kind of problem in which a referee takes part in each run: an interactor talks with the
// submission, or a referee has it run again on an input of its own making.
package interactive

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/course/document"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
)

// Definition reads a manifest that has interactor or passes.
var Definition = kind.Definition{
	Name: "interactive",
	Zero: Kind{},
	Keys: slices.Concat([]string{"interactor", "passes"}, kind.InputKeys, kind.ProjectKeys, kind.AnswerKeys),
	Read: read,
}

// Kind implements kind.Kind and kind.RefereeChecker.
type Kind struct {
	// Passes, if not 0, is the most times that the referee may have the submission run.
	Passes   int
	passesAt fault.Position
	referees map[runner.Role]*kind.Referee
}

// Traits implements kind.Kind.
func (k Kind) Traits() kind.Traits {
	traits := kind.Traits{
		Style:      "interactive",
		Noun:       "an interactive problem",
		Searchable: true,
		HasOutputs: true,
		OnStreams:  true,
		Converses:  k.referees[runner.Interactor] != nil,
		Passes:     k.Passes,
		Referees:   k.referees,
	}
	// An interactor's input is its secret, even in a sample.
	if !traits.Converses {
		traits.Style = "multi-pass"
		traits.Noun = "a multi-pass problem"
		traits.ShowsInput = true
	}
	return traits
}

// Run implements kind.Kind.
func (k Kind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	if k.Passes > 0 {
		return k.runPasses(ctx, s, c)
	}
	return runInteraction(ctx, s, c)
}

// CheckReferees implements kind.RefereeChecker.
func (k Kind) CheckReferees(conventions map[runner.Role]compare.Convention) error {
	checker, interactor := conventions[runner.Checker], conventions[runner.Interactor]
	switch {
	case checker != "" && interactor == compare.ICPC:
		return k.referees[runner.Checker].Position.Errorf("an ICPC interactor gives the verdict itself; remove checker")
	case k.Passes > 0 && cmp.Or(interactor, checker) != compare.ICPC:
		return k.passesAt.Errorf("only a referee in the ICPC convention can ask for another pass")
	}
	return nil
}

func read(m kind.Manifest) (kind.Kind, error) {
	passes := m.Root.Get("passes")
	if !passes.Present() && !m.Root.Get("interactor").Present() {
		return nil, nil //nolint:nilnil // It is of another kind.
	}
	k := Kind{passesAt: passes.Position(), referees: maps.Clone(m.Referees)}
	err := document.Fields{
		"interactor": kind.ReadReferee(k.referees, runner.Interactor),
		"passes":     document.Int(&k.Passes, 2, 1000),
	}.ReadKnown(m.Root)
	if err == nil && len(k.referees) == 0 {
		err = passes.Errorf("passes needs a whole program, and a checker or an interactor that writes nextpass.in")
	}
	return k, err
}
