package grade

import (
	"errors"

	"gavel/internal/classroom"
	"gavel/internal/text"
)

// A roster is the list of students, and the gradebook that it also is. Either may be nil.
type roster struct {
	list      *classroom.Roster
	gradebook *classroom.Gradebook
	warnings  []string
}

// readRoster takes "" for no roster.
func readRoster(file, column string, encoding text.Encoding) (r roster, err error) {
	if file == "" {
		return roster{}, nil
	}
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
