package course

import (
	"io/fs"
	"path"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// SolutionsDir is where a student's repository holds the student's own work.
const SolutionsDir = "solutions"

// ExportLedgerFile lists what the exports wrote in a student's repository.
const ExportLedgerFile = ".gavel-export.json"

// StudentSolution finds the folder solutions/ID, or else a source file solutions/ID.*. It returns "" if there is neither.
func (programs Programs) StudentSolution() (found string) {
	p := programs.problem
	entries, _ := fs.ReadDir(p.Course.FS, SolutionsDir)
	for _, entry := range entries {
		name := entry.Name()
		if name == p.ID {
			return path.Join(SolutionsDir, name)
		}
		if found != "" && lang.IsNotebook(name) {
			continue
		}
		if !text.IsClutter(name) && strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), p.ID) && p.Course.Languages.ForFile(name) != nil {
			found = path.Join(SolutionsDir, name)
		}
	}
	return found
}

// WantsPractice reports whether a student's repository is to get practice cases.
func (p *Problem) WantsPractice() bool { return p.Practice && p.Traits.Searchable }

// PracticeFile is where a student's repository holds them.
func (p *Problem) PracticeFile() string { return path.Join(p.Dir(), "practice.json.gz") }

// HasPracticeFile reports whether this is a student's repository that has them.
func (p *Problem) HasPracticeFile() bool {
	_, err := fs.Stat(p.Course.FS, p.PracticeFile())
	return p.Course.Student && err == nil
}
