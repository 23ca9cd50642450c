package result

import "slices"

// Reveal is how much of the secret cases students' feedback shows.
type Reveal string

// The settings, each of which shows all that those before it do. The zero Reveal is RevealNone.
const (
	RevealNone           Reveal = "none"
	RevealHints          Reveal = "hints"
	RevealCounterexample Reveal = "counterexample"
	RevealFirstFailure   Reveal = "first-failure"
	RevealAll            Reveal = "all"
)

// Reveals lists the settings.
func Reveals() []Reveal {
	return []Reveal{RevealNone, RevealHints, RevealCounterexample, RevealFirstFailure, RevealAll}
}

// includes reports whether a setting shows all that another does.
func (r Reveal) includes(other Reveal) bool {
	return max(0, slices.Index(Reveals(), r)) >= slices.Index(Reveals(), other)
}
