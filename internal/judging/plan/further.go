package plan

import (
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// furtherChecks are the cases that follow the chosen ones: those again for their memory, and then the linters.
// Whoever picks cases by name gets no linter.
func (s Selection) furtherChecks(p *course.Problem, chosen []engine.Case) (checks []engine.Case) {
	for _, c := range chosen {
		if memcheck := p.MemcheckOf(c.Name); memcheck != nil {
			c.Name = result.Memcheck.CaseName(c.Name)
			c.Memcheck = &engine.Memcheck{CPU: memcheck.TimeLimit, Memory: memcheck.MemoryLimit, WantsAllReleased: !memcheck.AllowsReachable}
			checks = append(checks, c)
		}
	}
	for _, g := range p.Groups {
		if g.Lint != nil && len(s.Cases) == 0 {
			// A linter sees nothing but the student's own files.
			checks = append(checks, engine.Case{Name: result.Lint.CaseName(g.Name), Public: true, Lint: g.Lint})
		}
	}
	return checks
}
