package casedata

import (
	"slices"

	"gavel/internal/course/document"
	"gavel/internal/judging/compare"
)

// Own is what a case says of its own judging, in place of the manifest. It is part of the case's input, so whatever
// stores, hashes or sends the case has it too.
type Own struct {
	Check   []Aspect       `json:"check,omitempty"`
	Compare *compare.Rules `json:"compare,omitempty"`
}

// IsZero reports a case that leaves all to the manifest.
func (o Own) IsZero() bool { return o.Check == nil && o.Compare == nil }

// Apply is the manifest's setup and rules as they are for the case.
func (o Own) Apply(setup Setup, rules compare.Rules) (Setup, compare.Rules) {
	if o.Check != nil {
		setup.Check = o.Check
	}
	if o.Compare != nil {
		rules = *o.Compare
	}
	return setup, rules
}

// ReadCheck reads a list of aspects. It puts them in one order, so that the same list always gives the same keys.
func ReadCheck(into *[]Aspect) document.Reader {
	return func(n document.Node) error {
		var listed []Aspect
		readAspect := func(into *Aspect) document.Reader { return document.Choice(into, Aspects()...) }
		if err := document.List(&listed, readAspect)(n); err != nil {
			return err
		}
		if len(listed) == 0 {
			return n.Errorf("list at least one thing to check, like check: [stdout, exit]")
		}
		*into = slices.DeleteFunc(Aspects(), func(a Aspect) bool { return !slices.Contains(listed, a) })
		return nil
	}
}
