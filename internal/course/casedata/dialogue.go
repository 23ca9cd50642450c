package casedata

import (
	"slices"
	"strings"

	"gavel/internal/base/text"
)

// A Turn is what a program at a terminal printed until it waited, and what it was then given.
type Turn struct {
	Printed string
	// Typed is a line of the input, or "" for its end.
	Typed string
}

// A Dialogue is a whole run at a terminal.
type Dialogue struct {
	// Turns start with one for each line of input that was read. Those at the end of the input follow.
	Turns []Turn
	// Rest is what was printed after the last wait.
	Rest string
}

// Transcript is the start of the dialogue as a person at the terminal would have seen it.
func (d Dialogue) Transcript(most int) string {
	var seen strings.Builder
	add := func(s string) {
		room := max(0, most+1-seen.Len())
		seen.WriteString(s[:min(len(s), room)])
	}
	for _, turn := range d.Turns {
		add(turn.Printed)
		add(turn.Typed)
		// What follows must not seem to be on the line of a prompt that got no answer.
		if !strings.HasSuffix(turn.Typed, "\n") && seen.Len() > 0 && !strings.HasSuffix(seen.String(), "\n") {
			add("\n")
		}
	}
	add(d.Rest)
	return text.Clip(seen.String(), most)
}

// Record takes the dialogue as a solver's. Its output is all but the unfinished lines before its waits.
// turns numbers the lines of input before which it has a result, and is never nil.
func (d Dialogue) Record() (output string, turns []int) {
	var results strings.Builder
	turns = []int{}
	for i, turn := range d.Turns {
		finished := turn.finished()
		if isBlank(finished) {
			continue
		}
		results.WriteString(finished)
		if turn.Typed != "" {
			turns = append(turns, i+1)
		}
	}
	return results.String() + d.Rest, turns
}

// finished is what was printed, less an unfinished last line.
func (t Turn) finished() string { return t.Printed[:strings.LastIndexByte(t.Printed, '\n')+1] }

// Results is what the dialogue holds to be compared with a case's expected output. forms are those of all cases' results.
//
// The first reading of the dialogue that has as many lines as are expected is taken, or else the very first.
func (d Dialogue) Results(wanted Output, forms Forms) string {
	expected := slices.Collect(strings.Lines(string(wanted.Stdout)))
	var first string
	for i, r := range readingsFor(wanted.Turns) {
		results := r.apply(d, expected, forms)
		if filledLines(results) >= filledLines(string(wanted.Stdout)) {
			return results
		}
		if i == 0 {
			first = results
		}
	}
	return first
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
