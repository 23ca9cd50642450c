package intake

import (
	"cmp"
	"slices"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/result"
)

// A Deadline is what an assignment says of time, as far as a worksheet can agree or disagree with it.
type Deadline struct {
	// At is the last instant that is on time, or zero.
	At time.Time
	// Penalizes says that late work loses points, and HasTimes that the staff gave a sheet of times.
	Penalizes bool
	HasTimes  bool
}

// AddWorksheet adds what Moodle's worksheet says of each student's submission, if the roster is one.
func (o *Outcome) AddWorksheet(setting Setting, deadline Deadline) error {
	o.holdUnseen(setting.Problems)
	if deadline.At.IsZero() {
		return nil
	}
	var rows []classroom.TimeRow
	for _, student := range o.Listed {
		if student.Submitted == "" {
			continue
		}
		moment, err := classroom.ParseTime(student.Submitted, cmp.Or(setting.Rules.Zone, time.UTC))
		if err == nil {
			row := classroom.TimeRow{Students: []string{student.Number}, Time: moment.Start, Position: student.Position}
			rows = append(rows, row)
		} else if deadline.Penalizes && !deadline.HasTimes {
			return student.Position.Errorf("%w, or give a file of times", err)
		}
	}
	recorded, _, err := o.latestTimes(setting, rows)
	isMailed := o.mailTest()
	for _, s := range o.Students.Submissions() {
		if at := timeOf(s, recorded, false); !at.IsZero() && !isMailed(s.Work) {
			s.Work.Submitted = &at
		}
	}
	return err
}

// holdUnseen asks about the students who handed in by Moodle's worksheet, and of whom its download has nothing.
func (o *Outcome) holdUnseen(problems []Problem) {
	if !slices.ContainsFunc(o.readings, func(r *reading) bool { return r.lms == classroom.Moodle }) {
		return
	}
	const reason = "the worksheet says that something was handed in, and no download has it"
	for _, listed := range o.Listed {
		student := o.Students[listed.Number]
		if listed.Submitted == "" || len(student.Work) > 0 || student.Feedback != "" {
			continue
		}
		var held []string
		for _, p := range problems {
			student.Work[p.ID] = heldWork("", reason)
			held = append(held, p.ID)
		}
		item := result.Attention{Student: listed.Number, File: listed.Position.String(), Reason: reason, Holds: held}
		o.Ask(item, result.OverridesKey)
	}
}
