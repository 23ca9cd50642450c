package grade

import (
	"cmp"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/intake"
)

// A roster is the list of students, and the gradebook that it also is. Either may be nil.
type roster struct {
	list      *classroom.Roster
	gradebook *classroom.Gradebook
}

// readRoster takes "" for no roster.
func readRoster(file, column string) (roster, error) {
	if file == "" {
		return roster{}, nil
	}
	list, err := classroom.ReadRoster(file)
	if err != nil {
		return roster{}, err
	}
	gradebook, err := list.Gradebook(column)
	return roster{list: list, gradebook: gradebook}, err
}

func (r roster) students() []*classroom.Student {
	if r.list == nil {
		return nil
	}
	return r.list.Students
}

// addRosterAndTimes adds the students who handed in nothing, and gives the work its times.
func addRosterAndTimes(students intake.Students, r roster, a *Assignment) error {
	for _, listed := range r.students() {
		student := students.Add(listed.Number)
		student.Name = cmp.Or(listed.Name, student.Name)
	}
	times, err := readTimes(r, a)
	if err != nil {
		return err
	}
	for _, s := range students.Submissions() {
		if at, found := times.Of(s.Student, s.Problem); found {
			s.Work.Submitted = &at
		}
	}
	return nil
}

// readTimes takes each student's time from the sheet of times, or else from the roster.
func readTimes(r roster, a *Assignment) (times classroom.Times, err error) {
	zone := cmp.Or(a.Rules.Zone, time.UTC)
	times = classroom.Times{}
	if a.Times != "" {
		if times, err = classroom.ReadTimes(a.Times, zone); err != nil {
			return nil, err
		}
	}
	if a.Policy.Late.Deadline.IsZero() {
		return times, nil
	}
	for _, listed := range r.students() {
		key := classroom.TimeKey{Student: listed.Number}
		if _, given := times[key]; given || listed.Submitted == "" {
			continue
		}
		if times[key], err = classroom.ParseTime(listed.Submitted, zone); err != nil {
			return nil, listed.Position.Errorf("%w, or give a file of times", err)
		}
	}
	return times, nil
}
