package author

import (
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/language"
)

// A solverKey names all of a solver and a manifest that decides what is recorded. The zero key stands for no solver.
type solverKey struct {
	whole content.Digest
	// older, if not "", is the key under which older ledgers know the same solver. It leaves out the staff's files.
	older content.Digest
}

func newSolverKey(p *course.Problem, solver language.Source) solverKey {
	if !p.Setup.IsPlain() || !p.Building.IsPlain() {
		return solverKey{whole: content.Key(solver.Files, p.Setup, p.Building, p.Supplied)}
	}
	filesAlone := content.Key(solver.Files)
	if len(p.Supplied) == 0 {
		return solverKey{whole: filesAlone}
	}
	return solverKey{whole: content.Key(solver.Files, p.Supplied), older: filesAlone}
}

func currentSolverKey(p *course.Problem) solverKey {
	solver, _ := p.Solver()
	if solver == nil {
		return solverKey{}
	}
	source, _ := p.LoadProgram(solver.Path) // One that cannot be read matches no key.
	return newSolverKey(p, source)
}

func (k solverKey) exists() bool { return k.whole != "" }

// output names all that a generated output is made from.
func (k solverKey) output(input content.Digest) content.Digest { return content.Key(k.whole, input) }

// made reports whether an output was made by this solver, from that input.
func (k solverKey) made(entry ledgerEntry, input content.Digest) bool {
	return entry.Key == k.output(input) || (k.older != "" && entry.Key == content.Key(k.older, input))
}
