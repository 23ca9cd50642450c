package explain

import (
	"io/fs"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/judging/plan"
)

// Basis names all that a search takes from the course, beside the job that it is given:
// the problem's folders, the course's settings, and the staff's programs with what they include from elsewhere.
// What cannot be read is named as empty, since the search itself reports it.
func Basis(p *course.Problem) content.Digest {
	programs := p.Programs()
	var parts []any
	for _, root := range []string{course.SettingsFile, p.Dir(), programs.ReferenceDir()} {
		_ = fs.WalkDir(p.Course.FS, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				digest, _ := content.In(p.Course.FS, name).Digest()
				parts = append(parts, name, digest)
			}
			return nil
		})
	}
	for _, h := range p.Helpers() {
		helper, _ := plan.Helper(p, h)
		parts = append(parts, helper)
	}
	solutions, _ := programs.Solutions()
	if solver, _ := programs.Solver(); solver != nil {
		solutions = append(solutions, *solver)
	}
	for _, solution := range solutions {
		source, _ := programs.Load(solution.Path)
		parts = append(parts, source)
	}
	return content.Key(parts...)
}
