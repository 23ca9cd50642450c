package intake

import (
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// Rules are what the staff have said about the downloads.
type Rules struct {
	// Pattern, if set, describes the downloads' names.
	Pattern classroom.Pattern
	Files   []FileRule
	// Ignore holds patterns for files that need no attention.
	Ignore []string
	// Groups maps a group's name, or an id in a download, to its members.
	Groups map[string][]string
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
	// As, if set, is the name that the file is read under.
	As string
	// Work is the version that the line was written about. It is "" if the line does not say.
	Work result.SourceVersion
	At   fault.Position
	// order is its place among the rules.
	order int
}

func (r FileRule) covers(file string) bool {
	return r.File == file || strings.HasPrefix(file, strings.TrimSuffix(r.File, "/")+"/")
}

// ruleFor is the last rule that covers a file, or the zero rule.
func (r Rules) ruleFor(file string) FileRule {
	for i, rule := range slices.Backward(r.Files) {
		if rule.covers(file) {
			rule.order = i
			return rule
		}
	}
	return FileRule{}
}

// ignoring finds the pattern that matches a file's name, that of a folder above it, or the end of its path.
func (r Rules) ignoring(name string) (pattern string, found bool) {
	parts := strings.Split(strings.ToLower(name), "/")
	for _, pattern := range r.Ignore {
		wanted := strings.Trim(strings.ToLower(pattern), "/")
		length := strings.Count(wanted, "/") + 1
		for i := 0; i+length <= len(parts); i++ {
			if matched, _ := path.Match(wanted, strings.Join(parts[i:i+length], "/")); matched {
				return pattern, true
			}
		}
	}
	return "", false
}

// checkAllUsed finds a rule whose path is mistyped.
func (r Rules) checkAllUsed(files []result.FileDecision) error {
	for _, rule := range r.Files {
		if !slices.ContainsFunc(files, func(file result.FileDecision) bool { return rule.covers(file.Path) }) {
			return rule.At.Errorf("no download has a file %q; copy its name from --dry-run", rule.File)
		}
	}
	return nil
}

// listedOwners finds the students of the roster whose file a rule ignores. It is nil if that is in any doubt.
func (m *matcher) listedOwners(u *upload) []string {
	c := &claimant{claim: claim{lms: u.reading.lms, id: u.ID}, name: u.Student}
	if m.match(c); c.doubt != "" {
		return nil
	}
	return c.students
}
