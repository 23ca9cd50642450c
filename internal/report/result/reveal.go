package result

// Reveal is how much of the secret cases students' feedback shows.
type Reveal string

// The settings, each of which shows all that those before it do. The zero Reveal is RevealNone.
const (
	RevealNone           Reveal = "none"
	RevealCounterexample Reveal = "counterexample"
	RevealFirstFailure   Reveal = "first-failure"
	RevealAll            Reveal = "all"
)

// Reveals lists the settings.
func Reveals() []Reveal {
	return []Reveal{RevealNone, RevealCounterexample, RevealFirstFailure, RevealAll}
}
