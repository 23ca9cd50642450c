package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

// setAsideRepository leaves out all of a starter repository but the student's solutions,
// and notes what any repository has without the student's doing.
func (d *studentSorter) setAsideRepository() {
	starters, clones := d.repositories(), d.foldersWith(".git")
	for _, p := range d.live() {
		for _, above := range foldersAbove(p) {
			name := strings.TrimPrefix(p.name, above.prefix)
			isFetchedTop := above.prefix == "" && p.handIn() != nil && p.handIn().Commit != ""
			if !p.isLive() || p.rule.Problem != "" || !starters[above] && !clones[above] && !isFetchedTop {
				continue
			}
			p.cameWithRepository = p.Skipped != "" || usualInRepository.MatchString(name) || starters[above] && isHandedOut(name)
			if starters[above] {
				d.keepOnlySolution(p, name)
			} else if graderResult.MatchString(name) {
				p.setAside(clutter, "an autograder wrote it")
			}
		}
	}
}

var (
	usualInRepository = regexp.MustCompile(`(?i)^((readme|licen[cs]e|feedback)(\.md)?|results?\.json|feedback\.html)$`)
	graderResult      = regexp.MustCompile(`^(results?\.json|feedback\.html)$`)
)

// isHandedOut recognises the course's own files in a student's export.
func isHandedOut(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{course.SettingsFile, course.ProblemsDir, course.CasesDir, course.ReferenceDir, course.HeadersDir}, top)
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

// foldersWith is the set of folders that hold something of some name.
func (d *studentSorter) foldersWith(name string) map[attemptFolder]bool {
	holders := map[attemptFolder]bool{}
	for _, p := range d.handedIn {
		if path.Base(p.name) == name {
			folders := foldersAbove(p)
			holders[folders[len(folders)-1]] = true
		}
	}
	return holders
}

// repositories is the set of folders that have a course's settings, and some solutions or the ledger of an export.
func (d *studentSorter) repositories() map[attemptFolder]bool {
	hasSettings, hasLedger := d.foldersWith(course.SettingsFile), d.foldersWith(course.ExportLedgerFile)
	repositories := map[attemptFolder]bool{}
	for _, p := range d.live() {
		for _, above := range foldersAbove(p) {
			if hasSettings[above] && (hasLedger[above] || strings.HasPrefix(p.name, above.prefix+course.SolutionsDir+"/")) {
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
		if !p.cameWithRepository && isCode(d.Languages, name) {
			d.examine(p)
		}
		if p.isMisplaced = p.isLive() && p.isSource() && !d.isForOther(p); !p.isMisplaced {
			p.problems = nil
		}
		p.setAside(clutter, notInSolutions)
	case !slices.ContainsFunc(d.names.in(rest), d.isGraded):
		// A student's copy of the course may have problems that this one has not.
		p.problems = nil
		p.setAside(clutter, forOtherProblem)
	}
}

const notInSolutions = "it is not under the repository's " + course.SolutionsDir + "/"

// questionMisplaced asks about code outside a repository's solutions, if it is named for a problem or one has no program.
func (d *studentSorter) questionMisplaced(rest []*studentFile, lacking []string) {
	for _, p := range pick.Filter(rest, func(p *studentFile) bool { return p.isMisplaced }) {
		if slices.ContainsFunc(lacking, p.mayBeFor) || slices.ContainsFunc(d.names.in(path.Base(p.name)), d.isGraded) {
			line := result.FileLine{File: p.Path, Problem: result.ProblemWord}
			if len(p.problems) == 1 {
				line.Problem = p.problems[0]
			}
			p.makeStray(notInSolutions, proposal{line: line})
		}
	}
}
