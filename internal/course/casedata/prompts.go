package casedata

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reading is one way to tell a dialogue's finished lines apart, as results and prompts.
type reading struct {
	// hasResults says whether results are due before a line of input, which is numbered from 1.
	hasResults func(line int) bool
	// dropsPrompts leaves out lines that follow those results and look like prompts.
	dropsPrompts bool
}

// readingsFor lists the readings to try for a solver's turns, which are nil if no solver was recorded.
func readingsFor(turns []int) []reading {
	if turns == nil {
		return []reading{
			{hasResults: func(int) bool { return false }, dropsPrompts: true},
			{hasResults: func(line int) bool { return line > 1 }, dropsPrompts: true},
		}
	}
	asTheSolver := func(line int) bool {
		_, found := slices.BinarySearch(turns, line)
		return found
	}
	return []reading{
		{hasResults: asTheSolver, dropsPrompts: true},
		{hasResults: asTheSolver},
	}
}

// A stretch is printed text that is all results, or all prompts.
type stretch struct {
	text     string
	isResult bool
}

// apply gives the results, and says whether they have at least as many lines as are expected.
func (r reading) apply(d Dialogue, expected []string, same func(want, got string) bool) (string, bool) {
	stretches := r.split(d, expected)
	missing := 0
	for _, line := range expected {
		missing += filledLines(line)
	}
	for _, s := range stretches {
		if s.isResult {
			missing -= filledLines(s.text)
		}
	}
	if missing > 0 {
		return withEarlyResults(stretches, expected, missing, same)
	}
	var results strings.Builder
	for _, s := range stretches {
		if s.isResult {
			results.WriteString(s.text)
		}
	}
	return results.String(), true
}

func (r reading) split(d Dialogue, expected []string) []stretch {
	known := newKnownLines(expected)
	isAllPrompts := func(i int) bool { return d.Turns[i].Typed != "" && !r.hasResults(i+1) }
	// A prompt may first show itself for one late in the dialogue.
	for i, turn := range d.Turns {
		if isAllPrompts(i) {
			known.addPrompts(turn.finished())
		}
	}
	var stretches []stretch
	for i, turn := range d.Turns {
		finished := turn.finished()
		if isAllPrompts(i) {
			stretches = append(stretches, stretch{text: finished})
			continue
		}
		if r.dropsPrompts {
			finished = known.trimPrompts(finished)
		}
		// As in Record.
		if !isBlank(finished) {
			stretches = append(stretches, stretch{text: finished, isResult: true})
		}
		// This may be a last result with no newline, before a wait for a key.
		if turn.Typed == "" {
			stretches = append(stretches, stretch{text: turn.Printed[len(turn.finished()):]})
		}
	}
	return append(stretches, stretch{text: d.Rest, isResult: true})
}

// withEarlyResults makes up for missing lines with those that a program printed sooner than the solver did.
// Such a line must be the very one that is expected next.
func withEarlyResults(
	stretches []stretch, expected []string, missing int, same func(want, got string) bool,
) (string, bool) {
	var results strings.Builder
	for i, s := range stretches {
		for line := range strings.Lines(s.text) {
			due := expected
			for !isBlank(line) && len(due) > 0 && isBlank(due[0]) {
				due = due[1:]
			}
			// A heading may come before any input, but the last of the results cannot.
			isGuess := i == 0 && len(due) == 1
			hasRoom := len(due) > 0 && (missing > 0 || isBlank(line))
			isEarly := !s.isResult && hasRoom && !isGuess && same(due[0], line)
			if !s.isResult && !isEarly {
				continue
			}
			results.WriteString(line)
			if isEarly {
				missing -= filledLines(line)
			}
			if len(due) > 0 && isBlank(due[0]) == isBlank(line) {
				expected = due[1:]
			}
		}
	}
	return results.String(), missing == 0
}

// filledLines counts the lines that are not blank.
func filledLines(s string) int {
	count := 0
	for line := range strings.Lines(s) {
		if !isBlank(line) {
			count++
		}
	}
	return count
}

// knownLines tells a prompt with a newline from the results before it.
type knownLines struct {
	expected map[string]bool
	// prompts holds the wording of what the program has printed where no results were due.
	prompts map[string]bool
}

func newKnownLines(expected []string) knownLines {
	known := knownLines{expected: map[string]bool{}, prompts: map[string]bool{}}
	for _, line := range expected {
		known.expected[strings.TrimSpace(line)] = true
	}
	return known
}

const digits = "0123456789"

// asks reports a line that ends as a request does.
func asks(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return strings.ContainsRune(":?>：？؟…", last) || strings.HasSuffix(line, "...")
}

// wording is a line without its numbers, which a prompt may count with.
func wording(line string) string {
	var words strings.Builder
	rest := strings.TrimSpace(line)
	for {
		number := strings.IndexAny(rest, digits)
		if number < 0 {
			return words.String() + rest
		}
		words.WriteString(strings.TrimSuffix(rest[:number], "-"))
		words.WriteByte('0')
		rest = strings.TrimLeft(rest[number:], digits)
	}
}

func (k knownLines) addPrompts(printed string) {
	for line := range strings.Lines(printed) {
		isOnlyNumbers := !strings.ContainsFunc(line, unicode.IsLetter) && strings.ContainsAny(line, digits)
		if !isOnlyNumbers {
			k.prompts[wording(line)] = true
		}
	}
}

// trimPrompts takes the prompts off the end of some finished lines.
func (k knownLines) trimPrompts(finished string) string {
	for finished != "" {
		start := strings.LastIndexByte(finished[:len(finished)-1], '\n') + 1
		if !k.isPrompt(strings.TrimSpace(finished[start:])) {
			break
		}
		finished = finished[:start]
	}
	return finished
}

func (k knownLines) isPrompt(line string) bool {
	if k.expected[line] {
		return false
	}
	return line == "" || asks(line) || k.prompts[wording(line)]
}
