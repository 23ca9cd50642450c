package course

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/fault"
)

// Unmade lists the cases that the manifest asks for and that are not among the stored ones.
func (p *Problem) Unmade(stored []Case) []Case {
	have := map[string]bool{}
	for _, c := range stored {
		have[c.Name] = true
	}
	var unmade []Case
	for _, test := range p.Tests {
		for _, name := range test.Names {
			if !have[norm.NFC.String(name)] {
				unmade = append(unmade, NewCase(name))
			}
		}
	}
	return unmade
}

// RequireMade fails if there are any unmade cases.
func (p *Problem) RequireMade(unmade []Case) error {
	if len(unmade) == 0 {
		return nil
	}
	which := unmade[0].Name + " has"
	if len(unmade) > 1 {
		which = fmt.Sprintf("%s and %d more have", unmade[0].Name, len(unmade)-1)
	}
	remedy := "run gavel gen " + p.ID
	if p.Tests[0].Usual {
		remedy += ", or write tests: [] in the manifest to use only your own cases"
	}
	return fault.In(p.Course.Show(p.CasesDir())).Errorf("the cases are stale: %s not been made; %s", which, remedy)
}
