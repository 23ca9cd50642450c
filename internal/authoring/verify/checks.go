package verify

import (
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// warnOfChecks finds the further checks that some language escapes or that no solution has tried,
// and the accepted solutions that break the problem's own rules on what to use.
func warnOfChecks(r *result.CheckReport, p *course.Problem, solutions []course.Solution, results []result.Result) {
	var solved lang.Set
	for i, s := range solutions {
		l, err := p.Languages.Lookup(results[i].Language)
		if err != nil || s.Verdicts[0] != result.Accepted {
			continue
		}
		solved = append(solved, l)
		for _, complaint := range results[i].Constructs.Complaints() {
			r.Warn(result.CheckSolution, fault.In(p.Course.Show(s.Path)), "it %s; change it, or the manifest",
				complaint)
		}
	}
	for _, g := range p.Groups {
		if g.Lint == nil && g.Memcheck == nil {
			continue
		}
		if unchecked := slices.DeleteFunc(p.Usable(), g.Checks); len(unchecked) > 0 {
			r.Warn(result.CheckSolution, g.Position,
				"the group %s has no check for %s, which earn its points without one; "+
					"list the languages that it is for under languages", g.Name, text.List(unchecked.IDs()))
		}
		if !slices.ContainsFunc(solved, g.Checks) {
			r.Warn(result.CheckSolution, g.Position,
				"no accepted solution shows that the check of the group %s can be passed; "+
					"add one in a language that it checks", g.Name)
		}
	}
}

// greetingWarnings warns of a solver that finishes a line before it reads anything.
// With prompts: ignore that is most likely a greeting or a menu, which every student would have to copy.
func (v verifier) greetingWarnings() []result.Finding {
	p := v.Problem
	if !p.Traits.Setup.Prompts {
		return nil
	}
	for _, d := range v.Cases {
		expected, err := casedata.ReadOutput(course.JoinExpected(v.Parts(d)))
		if err == nil && slices.Contains(expected.Turns, 1) {
			at := fault.In(p.Course.Show(p.Programs().ReferenceDir()))
			return []result.Finding{result.NewFinding(result.SeverityWarning, result.CheckSolver, at, d.Name,
				"in case %s the reference solver finishes a line before it reads anything, so students must print "+
					"that line too; if it is a greeting or a menu, take it out of the solver", d.Name)}
		}
	}
	return nil
}
