package intake

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/course"
)

// setAsideRepository leaves out all of a starter repository but the student's solutions.
func (d *studentSorter) setAsideRepository() {
	repositories := d.repositories()
	if len(repositories) == 0 {
		return
	}
	for _, p := range d.live() {
		for _, above := range foldersAbove(p) {
			if repositories[above] && p.isLive() && p.rule.Problem == "" {
				d.keepOnlySolution(p, strings.TrimPrefix(p.name, above.prefix))
			}
		}
	}
}

// An attemptFolder is a folder in one attempt. prefix is "" for the top one, and else ends in a slash.
type attemptFolder struct {
	reading *reading
	time    string
	prefix  string
}

// foldersAbove lists the folders that hold a file, from the top.
func foldersAbove(p *studentFile) []attemptFolder {
	folders := []attemptFolder{{reading: p.reading, time: p.Time}}
	for i, c := range p.name {
		if c == '/' {
			folders = append(folders, attemptFolder{reading: p.reading, time: p.Time, prefix: p.name[:i+1]})
		}
	}
	return folders
}

// repositories is the set of folders that have both a course's settings and some solutions.
func (d *studentSorter) repositories() map[attemptFolder]bool {
	hasSettings := map[attemptFolder]bool{}
	for _, p := range d.handedIn {
		if path.Base(p.name) == course.SettingsFile {
			folders := foldersAbove(p)
			hasSettings[folders[len(folders)-1]] = true
		}
	}
	repositories := map[attemptFolder]bool{}
	for _, p := range d.live() {
		for _, above := range foldersAbove(p) {
			if hasSettings[above] && strings.HasPrefix(p.name, above.prefix+course.SolutionsDir+"/") {
				repositories[above] = true
			}
		}
	}
	return repositories
}

// keepOnlySolution takes a file with its name in a repository.
func (d *studentSorter) keepOnlySolution(p *studentFile, name string) {
	rest, isSolution := strings.CutPrefix(name, course.SolutionsDir+"/")
	switch {
	case !isSolution:
		p.problems = nil
		p.setAside(clutter, "it is not under the repository's "+course.SolutionsDir+"/")
	case !slices.ContainsFunc(d.names.in(rest), d.isGraded):
		// A student's copy of the course may have problems that this one has not.
		p.problems = nil
		p.setAside(clutter, forOtherProblem)
	}
}
