package result

import (
	"fmt"
	"strings"
)

// Origin is where a program comes from.
type Origin string

// The origins.
const (
	OriginMutant Origin = "mutant"
	// OriginAccepted and OriginRejected programs lie under reference/.
	OriginAccepted   Origin = "accepted"
	OriginRejected   Origin = "rejected"
	OriginSubmission Origin = "submission"
)

// Fate is what became of a program.
type Fate string

// The fates.
const (
	FateUnbuilt Fate = "does_not_compile"
	// FateCaught is by the stored cases.
	FateCaught Fate = "caught"
	// FateProved is wrong on a new input.
	FateProved Fate = "proved_wrong"
	// FateDisputed differs from the reference solver only where that may be the wrong one.
	FateDisputed Fate = "disputed"
	// FateAlike could not be told from the reference solver.
	FateAlike Fate = "not_told_apart"
)

// TriedProgram is one program that was tried.
type TriedProgram struct {
	Name   string    `json:"name"`
	Origin Origin    `json:"origin"`
	Change *Mutation `json:"change,omitempty"`
	Fate   Fate      `json:"fate"`
	// Case names the stored or new case that stops it.
	Case string `json:"case,omitempty"`
	// Climb is set for a too-slow solution for which a slow input was sought.
	Climb *Climb `json:"climb,omitempty"`
}

// Climb is how far the search for a slow input came.
type Climb struct {
	// Slowest is the CPU time on the slowest input. A run far over its limit is stopped, and would need more.
	Slowest Millis `json:"slowest_ms"`
	Limit   Millis `json:"limit_ms"`
	Runs    int    `json:"runs"`
}

// Hardening is what harden found for one problem.
type Hardening struct {
	Problem string `json:"problem"`
	// Stored counts the cases that there were.
	Stored int `json:"stored_cases"`
	// Changes counts the possible mutants, of which Programs may hold a sample.
	Changes  int             `json:"changes"`
	Programs []*TriedProgram `json:"programs"`
	// Cases are the fewest that close the gap, and Disputes the inputs on which the reference solver may be wrong.
	Cases    []*NewCase `json:"new_cases"`
	Disputes []*NewCase `json:"disputes"`
	Written  []string   `json:"written,omitempty"`
	Notes    []string   `json:"notes,omitempty"`
}

// Count counts the programs of some fate, among the mutants or among the others.
func (h *Hardening) Count(mutants bool, fate Fate) (n int) {
	for _, p := range h.Programs {
		if p.Fate == fate && (p.Origin == OriginMutant) == mutants {
			n++
		}
	}
	return n
}

// NewCase is an input on which some program that passes the stored cases differs from the reference solver.
type NewCase struct {
	// Name is set for a case that is worth adding.
	Name     string `json:"name,omitempty"`
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Size     int64  `json:"size"`
	Unit     string `json:"unit,omitempty"`
	// Stops counts the programs that fail it.
	Stops int `json:"stops"`
	// Rival is the answer on which Against of the Voters agree.
	// The voters are the accepted programs besides the reference solver.
	Rival   string `json:"rival,omitempty"`
	Against int    `json:"against,omitempty"`
	Voters  int    `json:"voters,omitempty"`
}

// A Mutation is one small edit to a source: the kind of slip that a student makes.
type Mutation struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// From is the text that was there, and To what takes its place.
	From string `json:"from"`
	To   string `json:"to"`
}

func (m Mutation) String() string {
	if m.To == "" || m.To == ";" || m.To == "pass" {
		return fmt.Sprintf("line %d without %s", m.Line, strings.TrimSpace(m.From))
	}
	return fmt.Sprintf("line %d with %s for %s", m.Line, m.To, m.From)
}
