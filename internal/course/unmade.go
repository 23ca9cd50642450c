package course

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/fault"
)

// Unmade lists the cases that the manifest asks for and that are not among the stored ones.
func (folder CaseFolder) Unmade(stored []Case) []Case {
	have := map[string]bool{}
	for _, c := range stored {
		have[c.Name] = true
	}
	var unmade []Case
	for _, test := range folder.problem.Tests {
		for _, name := range test.Names {
			if !have[norm.NFC.String(name)] {
				unmade = append(unmade, NewCase(name))
			}
		}
	}
	return unmade
}

// RequireMade fails if there are any unmade cases.
func (folder CaseFolder) RequireMade(unmade []Case) error {
	if len(unmade) == 0 {
		return nil
	}
	which := unmade[0].Name + " has"
	if len(unmade) > 1 {
		which = fmt.Sprintf("%s and %d more have", unmade[0].Name, len(unmade)-1)
	}
	remedy := "run gavel gen " + folder.problem.ID
	if folder.problem.Tests[0].Usual {
		remedy += ", or write tests: [] in the manifest to use only your own cases"
	}
	return fault.In(folder.problem.Course.Show(folder.Dir())).Errorf("the cases are stale: %s not been made; %s", which, remedy)
}
