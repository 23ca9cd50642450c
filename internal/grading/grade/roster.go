package grade

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
)

// A roster is the list of students, and the gradebook that it also is. Either may be nil.
type roster struct {
	list      *classroom.Roster
	gradebook *classroom.Gradebook
	warnings  []string
	// replace lists the grades that people set in Moodle, and that gavel's are to replace.
	replace []classroom.Replacement
}

// readRoster takes "" for no roster.
func readRoster(file, column string, replace []classroom.Replacement, encoding text.Encoding) (r roster, err error) {
	if file == "" {
		return roster{}, nil
	}
	r.replace = replace
	r.list, err = classroom.ReadRoster(file, encoding)
	if err != nil {
		return roster{}, err
	}
	if note := r.list.EncodingNote(); note != "" {
		r.warnings = append(r.warnings, file+": "+note)
	}
	r.gradebook, err = r.list.Gradebook(column)
	if refusal, ok := errors.AsType[*classroom.NotWritable](err); ok {
		r.warnings = append(r.warnings, file+" serves only as a roster: "+refusal.Reason)
		return r, nil
	}
	return r, err
}

// keepNumbers has the roster number its students as the folder does or, in a new folder, as the staff's files do.
func (s setup) keepNumbers(earlier intake.Students) {
	if list := s.roster.list; list != nil && !list.FollowIDs(earlier.IDs()) {
		list.FollowIDs(slices.Concat(s.assignment.namedStudents(), s.markedStudents()))
	}
}

// namedStudents lists the ids in the assignment's lines.
func (a *Assignment) namedStudents() (ids []string) {
	for _, line := range slices.Concat(a.Policy.Overrides, a.Allowed, a.Reviewed, a.HandedIn) {
		ids = append(ids, line.Student)
	}
	for _, standing := range a.Standings {
		ids = append(ids, standing.Student)
	}
	for _, rule := range a.Rules.Files {
		ids = append(ids, rule.Student)
	}
	for _, source := range a.Sources {
		ids = append(ids, source.Student)
	}
	for _, members := range a.Rules.Groups {
		ids = append(ids, members...)
	}
	ids = slices.AppendSeq(ids, maps.Values(a.Rules.Aliases))
	return slices.AppendSeq(ids, maps.Keys(a.Policy.Late.Extensions))
}

// markedStudents lists the ids in the sheets of marks. A sheet's mistakes are reported when it is read for its marks.
func (s setup) markedStudents() (ids []string) {
	for _, sheet := range s.sheetPaths() {
		marks, _ := classroom.ReadMarks(sheet, s.course.Encoding)
		for _, row := range marks.Rows {
			ids = append(ids, row.Student)
		}
	}
	return ids
}

// sheetPaths lists the sheets of marks, which need not exist yet.
func (s setup) sheetPaths() []string {
	if s.assignment.Sheets == nil && s.options.Out != "" {
		return []string{filepath.Join(s.options.Out, defaultSheet)}
	}
	return s.assignment.Sheets
}

func readReplacement(into *classroom.Replacement) document.Reader {
	return func(n document.Node) error {
		into.Grade = -1
		err := document.Fields{"student": readStudent(&into.Student), "grade": document.Amount(&into.Grade)}.Read(n)
		if err == nil && (into.Student == "" || into.Grade < 0) {
			return n.Errorf("give the student, and the grade in the LMS that is to be replaced")
		}
		return err
	}
}
