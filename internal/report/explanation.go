package report

import (
	"fmt"
	"io"
	"slices"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/report/result"
)

// ExplanationJSON writes what explain found.
func ExplanationJSON(w io.Writer, course string, r *result.Result, e *result.Explanation) error {
	return writeJSON(w, struct {
		header
		Problem    string `json:"problem"`
		Submission string `json:"submission"`
		*result.Explanation
	}{header: newHeader(course), Problem: r.Problem, Submission: r.Submission, Explanation: e})
}

// Explanation prints what explain found.
func (t *Terminal) Explanation(course, title string, r *result.Result, e *result.Explanation) {
	t.prose(bold, "%s", problemTitle(r.Problem, title))
	t.prose(faint, "Course: %s", course)
	onCases := r.Message.English
	if r.Verdict == result.Accepted {
		onCases = "it passes every case"
	}
	t.prose(plain, "%s: %s", text.SafeLine(r.Submission), onCases)
	t.line("")
	t.passages(e)
	if !e.Found {
		t.prose(green, "No input was found on which it fails. That is no proof that it is right.")
	}
	if e.Tried.Inputs > 0 {
		t.line("")
		t.prose(faint, "%s", triedSentence(e.Tried))
	}
	for _, note := range e.Notes {
		t.prose(yellow, "%s", note)
	}
}

func (t *Terminal) passages(e *result.Explanation) {
	for _, p := range passages(e) {
		t.prose(p.style, "%s", p.Sentence)
		if p.Quote != "" {
			t.quote(p.Quote)
		}
	}
}

func triedSentence(tried result.Tried) string {
	inputs := text.Count(tried.Inputs, "valid input")
	largest := sizeWords(tried.Largest, tried.Unit).English
	if tried.Unit != "" {
		largest = "up to " + largest
	}
	took := unit.Seconds(tried.Time.Duration().Round(100 * time.Millisecond))
	sentence := fmt.Sprintf("Tried %s with %s in %s, with seed %s", inputs, largest, took, tried.Seed)
	if tried.OutOfTime {
		sentence += "; a longer --budget tries more"
	}
	return sentence + "."
}

// SuggestExplain names the command that explains the first rejection, if there is one.
func (t *Terminal) SuggestExplain(flags []string, results []result.Result) {
	for _, r := range results {
		if r.Ordinary().Verdict.Rejects() && r.Verdict != result.CompileError {
			command := slices.Concat([]string{"gavel", "explain", r.Problem, r.Submission}, flags)
			// It is not wrapped, so that it can be copied.
			t.line("To see why: " + text.SafeLine(text.Command(command...)))
			return
		}
	}
}
