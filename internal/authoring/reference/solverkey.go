package reference

import (
	"gavel/internal/course"
	"gavel/internal/course/stored"
	"gavel/internal/lang"
)

func newSolverKey(p *course.Problem, solver lang.Source) stored.SolverKey {
	return stored.NewSolverKey(solver.Files, p.Traits.Setup, p.Building, p.Supplied)
}

// CurrentSolverKey names all that a problem's outputs would be made from now. It builds nothing.
func CurrentSolverKey(p *course.Problem) stored.SolverKey {
	solver, _ := p.Programs().Solver()
	if solver == nil {
		return stored.SolverKey{}
	}
	source, _ := p.Programs().Load(solver.Path) // One that cannot be read matches no key.
	return newSolverKey(p, source)
}
