package reference

import (
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/stored"
	"gavel/internal/lang"
)

// tidinessNames are part of stored keys.
var tidinessNames = map[text.Tidiness]string{text.Verbatim: "verbatim", text.LineEnds: "line ends", text.Blanks: "blanks"}

func newSolverKey(p *course.Problem, solver lang.Source) stored.SolverKey {
	return stored.NewSolverKey(p.Loader(nil).WithStarter(solver).Files, p.Traits.Setup, p.Building, p.Supplied, stored.Recording{
		Tidiness:  tidinessNames[p.CaseFolder().Tidiness(course.Stdout)],
		Encoding:  string(p.Course.Encoding),
		Processes: p.Processes,
		Function:  p.Traits.Signature,
	})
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
