package course

import (
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
)

// A Role is what one of a case's files is for. It is spelt as what follows the case's name.
type Role string

// The roles.
const (
	Stdin Role = ".in"
	// Settings holds the arguments.
	Settings  Role = ".yaml"
	StartFile Role = ".files"

	Stdout Role = ".out"
	// Alternative is a further right text for Stdout.
	Alternative Role = ".alt"
	// AlternativeExit is an exit status that makes any Stdout right.
	AlternativeExit Role = ".altexit"
	Stderr          Role = ".err"
	ExitStatus      Role = ".exit"
	AfterFile       Role = ".after"
	// Turns says where in a dialogue the solver printed its results.
	Turns Role = ".turns"
)

// RecordedRoles lists the roles whose files gen can make from a solver.
func RecordedRoles() []Role { return []Role{Stdout, Stderr, ExitStatus, AfterFile, Turns} }

// IsInput reports a role that is part of what a run is given.
func (r Role) IsInput() bool { return r == Stdin || r == Settings || r == StartFile }

// IsFolder reports a role whose files lie in a folder, under names of their own, and are kept byte for byte.
func (r Role) IsFolder() bool { return r == StartFile || r == AfterFile }

// A Slot is a place for one file in a case.
type Slot struct {
	Role Role
	// Name tells apart the files of a folder, by their paths, and the alternatives, by their numbers.
	Name string
}

// FileName is the path of a case's file in this slot, below the folder of cases.
func (s Slot) FileName(caseName string) string {
	if s.Role.IsFolder() {
		return caseName + string(s.Role) + "/" + s.Name
	}
	return caseName + string(s.Role) + s.Name
}

var (
	inCaseFolder     = regexp.MustCompile(`^(.+?)((?i:\.files|\.after))/(.+)$`)
	rolesByExtension = map[string]Role{
		".in": Stdin, ".yaml": Settings, ".yml": Settings,
		".out": Stdout, ".ans": Stdout, ".err": Stderr, ".exit": ExitStatus, ".turns": Turns,
		".altexit": AlternativeExit,
	}
	alternativeExtension = regexp.MustCompile(`^\.alt(\d*)$`)
)

// SplitCaseFile says which case a file belongs to, and what it is there. ok is false for any other file.
func SplitCaseFile(file string) (name string, slot Slot, ok bool) {
	if match := inCaseFolder.FindStringSubmatch(file); match != nil {
		return norm.NFC.String(match[1]), Slot{Role: Role(strings.ToLower(match[2])), Name: match[3]}, true
	}
	// Notepad adds .txt unseen.
	for _, outer := range []string{".gz", ".txt"} {
		if strings.EqualFold(path.Ext(file), outer) {
			file = file[:len(file)-len(outer)]
		}
	}
	extension := strings.ToLower(path.Ext(file))
	name = norm.NFC.String(file[:len(file)-len(extension)])
	if match := alternativeExtension.FindStringSubmatch(extension); match != nil {
		return name, Slot{Role: Alternative, Name: match[1]}, true
	}
	role, ok := rolesByExtension[extension]
	return name, Slot{Role: role}, ok
}

// Uses reports whether files of a role count in this problem.
func (folder CaseFolder) Uses(role Role) bool {
	switch role {
	case Stderr:
		return folder.problem.Traits.Setup.Checks(casedata.Stderr)
	case ExitStatus:
		return folder.problem.Traits.Setup.Checks(casedata.Exit)
	case AlternativeExit:
		return folder.problem.Traits.Setup.IgnoresExit
	case AfterFile:
		return folder.problem.Traits.Setup.Checks(casedata.Files)
	case Turns:
		return folder.problem.Traits.Setup.HasTurns()
	case Stdout, Alternative:
		return folder.problem.Traits.HasOutputs
	default:
		return true
	}
}

// Tidiness says how a file of a role is tidied before use.
func (folder CaseFolder) Tidiness(role Role) text.Tidiness {
	switch {
	case role == Settings || role == ExitStatus || role == AlternativeExit || role == Turns:
		return text.LineEnds
	case folder.problem.Verbatim || role.IsFolder():
		return text.Verbatim
	case role == Stdin && folder.problem.Shape != nil && folder.problem.Shape.KeepsBlanks():
		return text.LineEnds
	case role != Stdin && folder.problem.Compare.Mode == compare.Exact, folder.problem.Compare.Mode == compare.VPL:
		return text.LineEnds
	}
	return text.Blanks
}

// isClutterIn reports a file that a system or a tool has left in a folder.
// A case's own folders may hold any other, since a program may be about hidden files.
func isClutterIn(dir, name string) bool {
	if !inCaseFolder.MatchString(path.Join(dir, name)) {
		return text.IsClutter(name)
	}
	switch strings.ToLower(name) {
	case ".ds_store", ".gitkeep", "thumbs.db", "desktop.ini":
		return true
	}
	return strings.HasPrefix(name, "._")
}
