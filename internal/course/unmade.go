package course

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// LedgerFile lists what gen has made, in a problem's folder of cases.
const LedgerFile = "generated.json"

// Unmade lists the cases that the manifest asks for and that are not among the stored ones.
func (folder CaseFolder) Unmade(stored []Case) []Case {
	have := map[string]bool{}
	for _, c := range stored {
		have[c.Name] = true
	}
	var wanted []string
	// Which cases a default set has is known only once it is made, and then only from the ledger.
	isMade := map[string]bool{}
	for _, test := range folder.problem.Tests {
		set := path.Dir(test.Names[0])
		if _, seen := isMade[set]; !seen && test.Usual {
			listed := folder.madeIn(set)
			if isMade[set] = slices.ContainsFunc(listed, func(name string) bool { return have[name] }); isMade[set] {
				wanted = append(wanted, listed...)
			}
		}
		if !isMade[set] {
			wanted = append(wanted, test.Names...)
		}
	}
	var unmade []Case
	for _, name := range wanted {
		if !have[norm.NFC.String(name)] {
			unmade = append(unmade, NewCase(name))
		}
	}
	return unmade
}

// madeIn names the cases of one folder whose inputs the ledger lists.
func (folder CaseFolder) madeIn(set string) (names []string) {
	var ledger struct{ Files map[string]struct{} }
	data, _ := fs.ReadFile(folder.problem.Course.FS, path.Join(folder.Dir(), LedgerFile))
	_ = json.Unmarshal(text.Decode(data), &ledger) // gen reports a ledger that it cannot read.
	for _, file := range slices.Sorted(maps.Keys(ledger.Files)) {
		if name, slot, _ := SplitCaseFile(file); slot.Role == Stdin && path.Dir(name) == set {
			names = append(names, name)
		}
	}
	return names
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
