package author

import (
	"context"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/course/stored"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// RequireCurrent fails if any of a problem's cases is stale. It runs nothing if
// all that the cases were made from is as the ledger says.
func RequireCurrent(ctx context.Context, e *engine.Engine, p *course.Problem) error {
	listed, err := withListedTests(p)
	if err != nil {
		return err
	}
	g := &generation{Programs: NewPrograms(e, listed)}
	if err := g.survey(); err != nil {
		return err
	}
	if g.unchanged() {
		return nil
	}
	report, err := CheckGenerated(ctx, e, p, func(int, int) {})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(report.Findings, func(f result.Finding) bool { return f.Severity == result.SeverityError }); i >= 0 {
		return report.Findings[i].Position().Errorf("%s", report.Findings[i].Message)
	}
	return nil
}

// unchanged reports whether every file that gen made is there, and was made from what there is now.
func (g *generation) unchanged() bool {
	if len(g.ours) != len(g.ledger.Files) {
		return false
	}
	byCase := g.ledger.byCase()
	solver := currentSolverKey(g.problem)
	for _, d := range g.cases {
		for _, file := range byCase[d.Name] {
			d.made = append(d.made, &staged{name: file, entry: g.ledger.Files[file]})
		}
		delete(byCase, d.Name)
		if !g.isCurrent(d, solver) {
			return false
		}
	}
	return len(byCase) == 0
}

func (g *generation) isCurrent(d *draft, solver stored.SolverKey) bool {
	input := g.inputDigestOf(d)
	made := map[course.Role]bool{}
	for _, s := range d.made {
		role := slotOf(s.name).Role
		made[role] = true
		hasKey := solver.Made(s.entry.Key, input)
		if role.IsInput() {
			hasKey = d.test != nil && s.entry.Key == g.inputKey(d)
		}
		if !hasKey || s.entry.Replaces != "" {
			return false
		}
	}
	hasMadeInput := made[course.Stdin] || made[course.Settings] || made[course.StartFile]
	isMissing := func(role course.Role) bool {
		// A solver may leave no file, and without one only a .out file is needed.
		isOptional := role == course.AfterFile || (!solver.Exists() && role != course.Stdout)
		return !made[role] && !isOptional && !g.problem.IsRefereed()
	}
	return input != "" && (d.test == nil || hasMadeInput) && !slices.ContainsFunc(g.unwritten(d), isMissing)
}

// inputDigestOf is "" if the input cannot be read.
func (g *generation) inputDigestOf(d *draft) content.Digest {
	inputs := slices.DeleteFunc(slices.Clone(d.made), func(s *staged) bool { return !slotOf(s.name).Role.IsInput() })
	// The survey has just read such a file.
	if len(inputs) == 1 && slotOf(inputs[0].name).Role == course.Stdin && !d.HasInput() {
		return g.ours[inputs[0].name]
	}
	digest, err := course.JoinInput(g.parts(d)).Digest()
	if err != nil {
		return ""
	}
	return digest
}
