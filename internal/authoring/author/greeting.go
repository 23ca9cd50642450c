package author

import (
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/report/result"
)

// greeting warns of a solver that finishes a line before it reads anything.
// With prompts: ignore that is most likely a greeting or a menu, which every student would have to copy.
func (g *generation) greeting() []result.Finding {
	p := g.problem
	if !p.Setup.Prompts {
		return nil
	}
	for _, d := range g.cases {
		expected, err := casedata.ReadOutput(course.JoinExpected(g.parts(d)))
		if err == nil && slices.Contains(expected.Turns, 1) {
			at := fault.In(p.Course.Show(p.ReferenceDir()))
			return []result.Finding{newFinding(result.SeverityWarning, result.CheckSolver, at, d.Name,
				"in case %s the reference solver finishes a line before it reads anything, so students must print "+
					"that line too; if it is a greeting or a menu, take it out of the solver", d.Name)}
		}
	}
	return nil
}
