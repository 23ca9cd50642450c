package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/course"
	"gavel/internal/judging/sandbox"
)

// Changed picks the problems that differ, in the working tree, from where its history parted from a Git revision.
func Changed(
	ctx context.Context, c *course.Course, problems []*course.Problem, revision string,
) ([]*course.Problem, error) {
	if c.Dir == "" {
		return nil, errors.New("the bundled course has no history; leave out --changed")
	}
	git := func(args ...string) (string, error) {
		command := exec.CommandContext(ctx, "git", args...)
		var complaint strings.Builder
		command.Dir, command.Stderr = c.Dir, &complaint
		printed, err := command.Output()
		if err != nil {
			err = fmt.Errorf("--changed %s: git %s: %w %s; name a commit, "+
				"and fetch the whole history (fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)",
				revision, args[0], err, strings.TrimSpace(complaint.String()))
		}
		return string(printed), err
	}
	base, err := git("merge-base", "--end-of-options", revision, "HEAD")
	if err != nil {
		return nil, err
	}
	edited, err := git("diff", "--name-only", "-z", "--no-renames", "--relative", strings.TrimSpace(base), "--")
	if err != nil {
		return nil, err
	}
	added, err := git("ls-files", "-z", "--others", "--exclude-standard")
	files := strings.FieldsFunc(edited+added, func(r rune) bool { return r == 0 })
	return slices.DeleteFunc(slices.Clone(problems), func(p *course.Problem) bool {
		return !slices.ContainsFunc(footprint(p), func(root string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return sandbox.Below(file, root) })
		})
	}), err
}

// footprint lists the course's files and folders that a problem is made of: its own, and any it names or links to.
func footprint(p *course.Problem) []string {
	c := p.Course
	roots := append([]string{course.SettingsFile, p.Dir(), p.Programs().ReferenceDir(), p.CaseFolder().Dir()}, p.IncludeDirs...)
	for _, helper := range p.Helpers() {
		// A program's headers lie beside it, or among the shared ones.
		roots = append(roots, path.Dir(path.Join(p.Dir(), helper.Program)), course.HeadersDir)
	}
	top, _ := filepath.EvalSymlinks(c.Dir)
	follow := func(name string) {
		target, err := filepath.EvalSymlinks(c.Path(name))
		inside, _ := filepath.Rel(top, target)
		if err == nil && filepath.IsLocal(inside) && !slices.Contains(roots, inside) {
			roots = append(roots, inside)
		}
	}
	for i := 0; i < len(roots); i++ {
		follow(roots[i])
		_ = fs.WalkDir(c.FS, roots[i], func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type()&fs.ModeSymlink != 0 {
				follow(name)
			}
			return nil // A folder that is missing has nothing to follow.
		})
	}
	return roots
}
