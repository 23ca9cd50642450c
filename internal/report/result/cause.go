package result

import (
	"slices"

	"gavel/internal/base/message"
)

// CauseKind sorts causes. What a memory check finds keeps its MemoryErrorKind.
type CauseKind string

// The kinds of cause.
const (
	CauseOverflow      CauseKind = "overflow"
	CauseUninitialised           = CauseKind(Uninitialised)
	CauseOutOfBounds             = CauseKind(OutOfBounds)
	CauseStackOverflow CauseKind = "stack-overflow"
	// CauseUndefined is any other undefined behaviour.
	CauseUndefined CauseKind = "undefined"
	// CauseCrash is any other error that a runtime reports.
	CauseCrash      CauseKind = "crash"
	CauseExitStatus CauseKind = "exit-status"
	CauseLeftover   CauseKind = "leftover-state"
	CauseFormat     CauseKind = "format"
	CauseSlowIO     CauseKind = "slow-io"
	CauseSlowLine   CauseKind = "slow-line"
	// CauseKnownMistake has the staff's hint for a wrong solution that answers as the submission does.
	CauseKnownMistake CauseKind = "known-mistake"
	// CauseCondition says on which inputs it fails.
	CauseCondition CauseKind = "condition"
	// CauseSuspectLine is a line on which one small change makes it pass.
	CauseSuspectLine CauseKind = "suspect-line"
)

// A Cause is one reason, borne out by a run, why a submission fails.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// File is "" and Line is 0 if the evidence points at no line of the student's.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	// Text holds nothing of an input or an output, unless Case is set.
	message.Text
	// Code is that line of the source.
	Code string `json:"code,omitempty"`
	// Evidence is what a tool reported. It may hold values of the input.
	Evidence string `json:"evidence,omitempty"`
	// Case names the memory check that found it, if one did.
	Case string `json:"case,omitempty"`
	// Aside marks a finding whose mending would not change the result on the input that is shown.
	Aside bool `json:"aside,omitempty"`
}

// Placed has the place and the text.
func (c Cause) Placed() message.Message {
	if c.File == "" {
		return message.Message(c.Text)
	}
	return message.New("at_line", c.File, c.Line, message.Message(c.Text))
}

// AddCauses adds those that differ in kind or place from the ones that the explanation has.
func (e *Explanation) AddCauses(causes ...Cause) {
	for _, c := range causes {
		isSame := func(other Cause) bool { return other.Kind == c.Kind && other.File == c.File && other.Line == c.Line }
		if !slices.ContainsFunc(e.Causes, isSame) {
			e.Causes = append(e.Causes, c)
		}
	}
}

// viewCauses keeps the causes that the reader may know of. Their evidence goes with the input.
func (s Sheet) viewCauses(reveal Reveal) (viewed []Cause) {
	seesInput := reveal.includes(RevealFirstFailure) || reveal.includes(RevealCounterexample) && !s.Explanation.Secret
	for _, c := range s.Explanation.Causes {
		if !seesInput && c.Case == "" {
			c.Evidence = ""
		}
		if s.showsCause(c, reveal, seesInput) {
			viewed = append(viewed, c)
		}
	}
	return viewed
}

func (s Sheet) showsCause(c Cause, reveal Reveal, seesInput bool) bool {
	words := message.Message(c.Text)
	switch {
	case c.Case != "":
		return s.opensCase(c.Case, reveal)
	case c.Kind == CauseKnownMistake:
		return true
	case c.Kind == CauseCondition && (words.Has("fact_answer_is") || words.Has("fact_not_answer_is")):
		return seesInput
	case c.Kind == CauseCondition:
		return reveal.includes(RevealHints)
	default:
		return seesInput || !s.Explanation.Secret
	}
}

func (s Sheet) opensCase(name string, reveal Reveal) bool {
	i := slices.IndexFunc(s.Cases, func(c Case) bool { return c.Name == name })
	return i >= 0 && reveal.opens(s.Cases[i], s.First(Verdict.Rejects) == &s.Cases[i])
}
