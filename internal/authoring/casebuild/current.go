package casebuild

import (
	"context"
	"slices"

	"gavel/internal/authoring/reference"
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
	b := &Build{Programs: reference.NewPrograms(e, listed), keep: keepAll}
	if err := b.listCases(); err != nil {
		return err
	}
	if b.unchanged() {
		return nil
	}
	_, report, err := Check(ctx, e, p, func(int, int) {})
	if err != nil {
		return err
	}
	for _, f := range report.Findings {
		if f.Severity == result.SeverityError {
			return f.Position().Errorf("%s", f.Message)
		}
	}
	return nil
}

// unchanged reports whether every file that gen made is there, and was made from what there is now.
func (b *Build) unchanged() bool {
	if len(b.Generated) != len(b.Ledger.Files) {
		return false
	}
	byCase := b.Ledger.byCase()
	solver := reference.CurrentSolverKey(b.Problem)
	for _, d := range b.Cases {
		for _, file := range byCase[d.Name] {
			d.Files = append(d.Files, &File{Name: file, Entry: b.Ledger.Files[file]})
		}
		delete(byCase, d.Name)
		if !b.isCurrent(d, solver) {
			return false
		}
	}
	return len(byCase) == 0
}

func (b *Build) isCurrent(d *Case, solver stored.SolverKey) bool {
	input := b.inputDigestOf(d)
	made := map[course.Role]bool{}
	for _, s := range d.Files {
		role := SlotOf(s.Name).Role
		made[role] = true
		hasKey := solver.Made(s.Entry.Key, input)
		if role.IsInput() {
			hasKey = d.Test != nil && s.Entry.Key == b.inputKey(d)
		}
		if !hasKey || s.Entry.Replaces != "" {
			return false
		}
	}
	hasMadeInput := made[course.Stdin] || made[course.Settings] || made[course.StartFile]
	isMissing := func(role course.Role) bool {
		// A solver may leave no file, and without one only a .out file is needed.
		isOptional := role == course.AfterFile || (!solver.Exists() && role != course.Stdout)
		return !made[role] && !isOptional && b.Problem.Traits.Records
	}
	return input != "" && (d.Test == nil || hasMadeInput) && !slices.ContainsFunc(b.unwritten(d), isMissing)
}

// inputDigestOf is "" if the input cannot be read.
func (b *Build) inputDigestOf(d *Case) content.Digest {
	inputs := slices.DeleteFunc(slices.Clone(d.Files), func(s *File) bool { return !SlotOf(s.Name).Role.IsInput() })
	// The survey has just read such a file.
	if len(inputs) == 1 && SlotOf(inputs[0].Name).Role == course.Stdin && !d.HasInput() {
		return b.Generated[inputs[0].Name]
	}
	digest, err := course.JoinInput(b.Parts(d)).Digest()
	if err != nil {
		return ""
	}
	return digest
}
