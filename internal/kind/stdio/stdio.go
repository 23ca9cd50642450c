// Package stdio is the kind of problem whose programs read standard input and print their answer.
package stdio

import (
	"context"

	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/kind/command"
)

// Definition reads any manifest. One that has a command's keys, all with their usual values, is still of this kind.
var Definition = kind.Definition{
	Name: "stdio",
	Zero: Kind{},
	Keys: command.Definition.Keys,
	Read: func(m kind.Manifest) (kind.Kind, error) { return Kind{referees: m.Referees}, nil },
}

// Kind implements kind.Kind.
type Kind struct {
	referees map[runner.Role]*kind.Referee
}

// Traits implements kind.Kind.
func (k Kind) Traits() kind.Traits {
	traits := command.Kind{}.Traits()
	traits.Style = "stdio"
	traits.Noun = "a problem on standard input"
	traits.OnStreams = true
	traits.Referees = k.referees
	return traits
}

// Run implements kind.Kind. A case with arguments, files or further right outputs is run as a command's.
func (Kind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	if c.IsPacked {
		return command.Kind{}.Run(ctx, s, c)
	}
	a, err := s.RunStreams(ctx, c)
	if err == nil {
		a.Check = func(ctx context.Context) error { return s.CheckAnswer(ctx, c, a) }
	}
	return a, err
}
