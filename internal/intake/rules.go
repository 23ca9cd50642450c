package intake

import (
	"slices"
	"strings"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/fault"
	"gavel/internal/result"
)

// Rules are what the staff have said about the downloads.
type Rules struct {
	// Pattern, if not nil, describes the downloads' names.
	Pattern *classroom.Layout
	Files   []FileRule
	// Aliases maps an id in a download to a student number.
	Aliases map[string]string
	// Zone is that of the times in files' names. If it is nil, they are in UTC.
	Zone *time.Location
}

// A FileRule says whose a file or folder is, and which problem it is for, or that it is to be ignored.
type FileRule struct {
	File    string
	Student string
	Problem string
	Ignore  bool
	At      fault.Position
}

func (r FileRule) covers(path string) bool {
	return r.File == path || strings.HasPrefix(path, strings.TrimSuffix(r.File, "/")+"/")
}

// ruleFor is the last rule that covers a file, or the zero rule.
func (r Rules) ruleFor(path string) FileRule {
	for _, rule := range slices.Backward(r.Files) {
		if rule.covers(path) {
			return rule
		}
	}
	return FileRule{}
}

// checkAllUsed finds a rule whose path is mistyped.
func (r Rules) checkAllUsed(files []result.FileDecision) error {
	used := map[FileRule]bool{}
	for _, file := range files {
		used[r.ruleFor(file.Path)] = true
	}
	for _, rule := range r.Files {
		if !used[rule] {
			return rule.At.Errorf("no download has a file %q; copy its name from --dry-run", rule.File)
		}
	}
	return nil
}
