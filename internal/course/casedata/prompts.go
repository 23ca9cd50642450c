package casedata

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A reading is one way to tell a dialogue's finished lines apart, as results and prompts.
type reading struct {
	// hasResults says whether results are due before a line of input, which is numbered from 1.
	hasResults func(line int) bool
	// dropsPrompts leaves out lines that follow those results and look like prompts.
	dropsPrompts bool
	// takesOpening looks for results in what is printed before any input too, and in lines of signs alone.
	// Those are mostly a menu or a banner.
	takesOpening bool
}

// readingsFor lists the readings to try for a solver's turns, which are nil if no solver was recorded.
func readingsFor(turns []int) []reading {
	if turns == nil {
		return []reading{
			{hasResults: func(int) bool { return false }, dropsPrompts: true},
			{hasResults: func(line int) bool { return line > 1 }, dropsPrompts: true},
			{hasResults: func(int) bool { return false }, dropsPrompts: true, takesOpening: true},
		}
	}
	asTheSolver := func(line int) bool {
		_, found := slices.BinarySearch(turns, line)
		return found
	}
	return []reading{
		{hasResults: asTheSolver, dropsPrompts: true},
		{hasResults: asTheSolver, dropsPrompts: true, takesOpening: true},
		{hasResults: asTheSolver},
	}
}

// apply gives the results.
func (r reading) apply(d Dialogue, expected []string, forms Forms) string {
	solverIsSilent := func(i int) bool { return d.Turns[i].Typed != "" && !r.hasResults(i+1) }
	known := newKnownLines(d, expected, forms)
	// What is printed where the solver is silent shows how this program words its prompts.
	for i, turn := range d.Turns {
		if solverIsSilent(i) {
			known.addPrompts(turn.finished())
		}
	}
	dropsOpening := len(d.Turns) > 0 && r.dropsPrompts && !r.takesOpening
	var opening string
	if dropsOpening && solverIsSilent(0) {
		opening = d.Turns[0].finished()
	}
	// A program that first asks on a line of its own does so each time.
	asksByLine := dropsOpening && known.asksByLine(d.Turns[0])
	var results []string
	for i, turn := range d.Turns {
		finished := withoutEnding(turn.finished(), opening)
		if asksByLine && finished == turn.Printed && known.asksByLine(turn) {
			finished, _ = cutLastLine(finished)
		}
		if r.dropsPrompts {
			finished = known.trimPrompts(finished)
		}
		// As in Record.
		if isBlank(finished) {
			finished = ""
		}
		for line := range strings.Lines(finished) {
			isBlankAndDue := isBlank(line) && len(results) < len(expected) && isBlank(expected[len(results)])
			isEarly := known.isResult(line) && (r.takesOpening || strings.ContainsFunc(line, isLetterOrDigit))
			if !solverIsSilent(i) || isEarly || isBlankAndDue {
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

// withoutEnding is some finished lines, less those at their end with which others end too.
func withoutEnding(finished, others string) string {
	for finished != "" && others != "" {
		rest, last := cutLastLine(finished)
		otherRest, otherLast := cutLastLine(others)
		if last != otherLast {
			break
		}
		finished, others = rest, otherRest
	}
	return finished
}

func cutLastLine(finished string) (rest, last string) {
	start := strings.LastIndexByte(strings.TrimSuffix(finished, "\n"), '\n') + 1
	return finished[:start], finished[start:]
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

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
	expectsBlank bool
	// results says of each line that was printed whether it has the form of a result, of this case or any.
	results map[string]bool
	// prompts holds the forms of what the program has printed where no results were due.
	prompts map[uint64]bool
}

func newKnownLines(d Dialogue, expected []string, all Forms) knownLines {
	var input strings.Builder
	for _, turn := range d.Turns {
		input.WriteString(turn.Typed)
	}
	mask := maskFor(input.String())
	own := FormsOf(mask.withMasked(slices.Values(expected)))
	k := knownLines{expectsBlank: slices.ContainsFunc(expected, isBlank), prompts: map[uint64]bool{}, results: map[string]bool{}}
	for _, turn := range d.Turns {
		for line := range strings.Lines(turn.Printed) {
			if _, seen := k.results[strings.TrimSpace(line)]; !seen {
				forms := slices.Collect(mask.withMasked(slices.Values([]string{line})))
				k.results[strings.TrimSpace(line)] = slices.ContainsFunc(forms, own.has) || slices.ContainsFunc(forms, all.has)
			}
		}
	}
	return k
}

func (k knownLines) isResult(line string) bool { return k.results[strings.TrimSpace(line)] }

const digits = "0123456789"

// request matches the end of a line that asks for something, perhaps with the choices.
var request = regexp.MustCompile(`([:?>：？؟…]|\.\.\.|[?？] *[(\[].*[)\]])$`)

func asks(line string) bool { return request.MatchString(line) }

func (k knownLines) addPrompts(printed string) {
	for line := range strings.Lines(printed) {
		isOnlyNumbers := !strings.ContainsFunc(line, unicode.IsLetter) && strings.ContainsAny(line, digits)
		if !isOnlyNumbers {
			k.prompts[formOf(line)] = true
		}
	}
}

// asksByLine reports a turn that ends with a finished line which is no result.
func (k knownLines) asksByLine(turn Turn) bool {
	_, last := cutLastLine(turn.Printed)
	return strings.HasSuffix(last, "\n") && !isBlank(last) && !k.isResult(last)
}

// trimPrompts takes the prompts off the end of some finished lines.
func (k knownLines) trimPrompts(finished string) string {
	for finished != "" {
		rest, last := cutLastLine(finished)
		if !k.isPrompt(strings.TrimSpace(last)) {
			break
		}
		finished = rest
	}
	return finished
}

func (k knownLines) isPrompt(line string) bool {
	if line == "" {
		return !k.expectsBlank
	}
	return !k.isResult(line) && (asks(line) || k.prompts[formOf(line)])
}
