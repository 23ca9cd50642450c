package casedata

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reading is one way to sort the finished lines that are in the form of no result. Any other line is a result.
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

// apply gives the results.
func (r reading) apply(d Dialogue, expected []string, forms Forms) string {
	isAllPrompts := func(i int) bool { return d.Turns[i].Typed != "" && !r.hasResults(i+1) }
	known := newKnownLines(expected, forms)
	// A prompt may first show itself for one late in the dialogue.
	for i, turn := range d.Turns {
		if isAllPrompts(i) {
			known.addPrompts(turn.finished())
		}
	}
	var results []string
	for i, turn := range d.Turns {
		finished := turn.finished()
		if r.dropsPrompts {
			finished = known.trimPrompts(finished)
		}
		// As in Record.
		if isBlank(finished) {
			finished = ""
		}
		for line := range strings.Lines(finished) {
			isBlankAndDue := isBlank(line) && len(results) < len(expected) && isBlank(expected[len(results)])
			if !isAllPrompts(i) || known.isResult(line) || isBlankAndDue {
				results = append(results, line)
			}
		}
		// This may be a last result with no newline, before a wait for a key.
		if last := turn.Printed[len(turn.finished()):]; turn.Typed == "" && known.isResult(last) && !asks(strings.TrimSpace(last)) {
			results = append(results, last+"\n")
		}
	}
	return strings.Join(results, "") + d.Rest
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
	// own has the forms of the case's results, and others those of all cases.
	own, others  Forms
	expectsBlank bool
	// prompts holds the forms of what the program has printed where no results were due.
	prompts map[uint64]bool
}

func newKnownLines(expected []string, others Forms) knownLines {
	return knownLines{
		own:          FormsOf(slices.Values(expected)),
		others:       others,
		expectsBlank: slices.ContainsFunc(expected, isBlank),
		prompts:      map[uint64]bool{},
	}
}

func (k knownLines) isResult(line string) bool { return k.own.has(line) || k.others.has(line) }

const digits = "0123456789"

// asks reports a line that ends as a request does.
func asks(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return strings.ContainsRune(":?>：？؟…", last) || strings.HasSuffix(line, "...")
}

func (k knownLines) addPrompts(printed string) {
	for line := range strings.Lines(printed) {
		isOnlyNumbers := !strings.ContainsFunc(line, unicode.IsLetter) && strings.ContainsAny(line, digits)
		if !isOnlyNumbers {
			k.prompts[formOf(line)] = true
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
	if line == "" {
		return !k.expectsBlank
	}
	return !k.isResult(line) && (asks(line) || k.prompts[formOf(line)])
}
