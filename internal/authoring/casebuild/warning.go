package casebuild

import (
	"cmp"
	"fmt"
	"path"

	"gavel/internal/authoring/reference"
	"gavel/internal/course"
	"gavel/internal/course/stored"
	"gavel/internal/judging/engine"
)

// StaleWarning says that gen may change a problem's cases, or is "". Unlike RequireCurrent it runs no program and
// reads few generated files: it compares the ledger with the sources, and with any cases that have been read already.
func StaleWarning(p *course.Problem, read []engine.Case) string {
	if p.Course.Dir == "" {
		return "" // gen cannot change the bundled course.
	}
	cases, err := p.CaseFolder().SoFar()
	if err == nil {
		err = p.CaseFolder().RequireMade(p.CaseFolder().Unmade(cases))
	}
	if err != nil {
		return err.Error()
	}
	a, err := newAudit(p, read)
	if err != nil {
		return err.Error()
	}
	for _, c := range cases {
		if reason := a.staleReason(c); reason != "" {
			return fmt.Sprintf("case %s may be stale: %s; run gavel gen %s", c.Name, reason, p.ID)
		}
	}
	return ""
}

// An audit holds what a problem's cases would be made from now.
type audit struct {
	*Build
	sources map[string]source
	read    map[string]engine.Case
	// listed holds the ledger's files, by case.
	listed map[string][]string
	solver stored.SolverKey
}

func newAudit(p *course.Problem, read []engine.Case) (*audit, error) {
	p, err := withListedTests(p)
	if err != nil {
		return nil, err
	}
	made, err := readLedger(p)
	if err != nil {
		return nil, err
	}
	a := &audit{
		Build:  &Build{Programs: reference.NewPrograms(nil, p), Ledger: made},
		read:   map[string]engine.Case{},
		listed: made.byCase(),
	}
	a.sources = a.Build.sources(keepAll)
	for _, c := range read {
		a.read[c.Name] = c
	}
	a.solver = reference.CurrentSolverKey(p)
	return a, nil
}

// staleReason says why a case may be stale, or is "".
func (a *audit) staleReason(c course.Case) string {
	input, madeInput := a.entryOf(c, true)
	output, madeOutput := a.entryOf(c, false)
	read, wasRead := a.read[c.Name]
	if reason := a.staleFileReason(c, wasRead); reason != "" {
		return reason
	}
	// An entry holds the digest of one file, which is a whole side only in a case that has no others.
	wasRead = wasRead && len(c.Others) == 0
	test := a.sources[c.Name].Test
	switch {
	case wasRead && madeInput && read.Input != input.SHA256:
		return "its input is not as gen made it"
	case wasRead && madeOutput && read.Output != output.SHA256:
		return "its expected output is not as gen made it"
	case madeInput && test == nil:
		return "tests no longer lists it"
	case madeInput && input.Key != a.inputKey(&Case{Case: c, source: source{Test: test}}):
		if a.Problem.Traits.ListsTests {
			return "the suite has changed since its tests were listed"
		}
		return "its entry, its generator or the seed has changed"
	case !madeOutput || !a.solver.Exists():
		return ""
	}
	digest := read.Input
	if len(c.Others) == 0 {
		digest = cmp.Or(digest, input.SHA256)
	}
	if digest == "" {
		digest, _ = a.Problem.CaseFolder().InputOf(c).Digest() // One that cannot be read matches no key.
	}
	if !a.solver.Made(output.Key, digest) {
		return "the reference solver or the input has changed since its output was made"
	}
	return ""
}

// staleFileReason looks at each file of a case that has more than two streams. Such a case can be judged with one lost.
func (a *audit) staleFileReason(c course.Case, wasRead bool) string {
	folder, present := a.Problem.CaseFolder().With(c.Own), map[string]bool{}
	for _, file := range c.Paths() {
		present[a.inCases(file)] = true
	}
	for _, file := range a.listed[c.Name] {
		role := SlotOf(file).Role
		isStream := role == course.Stdin || role == course.Stdout
		switch {
		case !folder.Uses(role) || (isStream && len(c.Others) == 0):
		case !present[file]:
			return file + " is missing"
		case wasRead:
			// One that cannot be read matches no digest.
			digest, _ := folder.Read(path.Join(folder.Dir(), file)).Digest()
			if digest != a.Ledger.Files[file].SHA256 {
				return file + " is not as gen made it"
			}
		}
	}
	return ""
}

// entryOf finds an entry for any file of one side of a case. Those of one side all have the same key.
func (a *audit) entryOf(c course.Case, isInput bool) (entry LedgerEntry, listed bool) {
	for _, file := range c.Paths() {
		entry, listed = a.Ledger.Files[a.inCases(file)]
		if listed && course.SlotOf(file).Role.IsInput() == isInput {
			return entry, true
		}
	}
	return LedgerEntry{}, false
}
