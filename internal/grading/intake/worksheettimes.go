package intake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
)

// A worksheetRow is a student's row with its times read. Each is zero if there is none, or no deadline to need it.
type worksheetRow struct {
	Listed
	*classroom.Submission
	submitted, due, extended time.Time
}

func (d Deadline) zone() *time.Location { return cmp.Or(d.WorksheetZone, d.At.Location()) }

// timeOrZero reads a time that is only compared with another.
func (d Deadline) timeOrZero(spelt string) time.Time {
	moment, _ := classroom.ParseTime(spelt, d.zone())
	return moment.Start
}

func readWorksheetRows(listed []Listed, deadline Deadline) (map[string]*worksheetRow, error) {
	rows := map[string]*worksheetRow{}
	for _, student := range listed {
		if student.Submission == nil {
			continue
		}
		row := &worksheetRow{Listed: student, Submission: student.Submission}
		rows[student.Number] = row
		if deadline.At.IsZero() {
			continue
		}
		if err := row.readTimes(deadline.zone()); err != nil && deadline.needsWorksheet() {
			return nil, row.Position.Errorf("%w, download the worksheet in English, or give a file of times", err)
		}
	}
	return rows, nil
}

// readTimes reads as many as it can.
func (r *worksheetRow) readTimes(zone *time.Location) error {
	var submitted, due, extended classroom.Moment
	var submittedErr, dueErr, extendedErr error
	if r.Time != "" {
		submitted, submittedErr = classroom.ParseTime(r.Time, zone)
	}
	if r.Due != "" {
		due, dueErr = classroom.ParseTime(r.Due, zone)
	}
	// Among other words, a date is sure only if the worksheet's other dates are understood whole.
	if r.Extension != "" && submittedErr == nil {
		extended, extendedErr = r.ExtendedUntil(zone)
	}
	r.submitted, r.due, r.extended = submitted.Start, due.Start, extended.Start
	return cmp.Or(submittedErr, dueErr, extendedErr)
}

// ownDue is the last instant that is on time, if that is not the class's. An extension beats an override, as in Moodle.
func (r *worksheetRow) ownDue(classDue time.Time) *time.Time {
	due := r.extended
	if due.IsZero() && !r.due.Equal(classDue) {
		due = r.due
	}
	if due.IsZero() {
		return nil
	}
	return new(classroom.Moment{Start: due, Length: time.Minute}.End())
}

// tolerance is how far two times may be apart and mean the same, as 23:59 and 00:00 do.
const tolerance = time.Minute

// due is the deadline as Moodle would have it, which is at the start of its minute.
func (d Deadline) due() time.Time { return d.At.Truncate(time.Minute) }

func (d Deadline) agreesWith(due time.Time) bool { return due.Sub(d.due()).Abs() <= tolerance }

// classDue is the assignment's own due date in the worksheet: the one that is the deadline, or else the commonest.
// It is zero if the worksheet has no due dates.
func (w *worksheet) classDue() (commonest time.Time) {
	uses := map[time.Time]int{}
	for _, row := range w.sortedRows() {
		if row.due.IsZero() {
			continue
		}
		if w.deadline.agreesWith(row.due) {
			return row.due
		}
		if uses[row.due]++; uses[row.due] > uses[commonest] {
			commonest = row.due
		}
	}
	return commonest
}

func (w *worksheet) sortedRows() []*worksheetRow {
	return slices.SortedFunc(maps.Values(w.rows), func(a, b *worksheetRow) int {
		return text.CompareNatural(a.Number, b.Number)
	})
}

// checkZone compares Moodle's idea of the due date with the deadline. The worksheet's times are in the zone of whoever
// downloaded it, and do not name that, so this is the only sign that it is another zone than the deadline's.
func (w *worksheet) checkZone() error {
	if w.deadline.At.IsZero() || !w.deadline.Penalizes {
		return nil
	}
	row, disagreement := w.findDisagreement()
	if row == nil {
		return nil
	}
	// An assignment with no due date in Moodle disagrees with any deadline.
	hasDueDate := slices.ContainsFunc(w.sortedRows(), func(r *worksheetRow) bool { return r.Delay != nil || r.Due != "" })
	if w.deadline.WorksheetZone != nil || w.deadline.HasTimes || !hasDueDate {
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s: %s. The deadline counts, with the worksheet's times read in %s",
			row.Position, disagreement, w.deadline.zone()))
		return nil
	}
	return row.Position.Errorf("%s. The worksheet's times are in the time zone of the Moodle profile that "+
		"downloaded it. Correct the deadline or, if it is right, put that zone under worksheet_time_zone: "+
		"in the assignment file", disagreement)
}

// findDisagreement returns no row if Moodle agrees with the deadline, or does not show its due date.
func (w *worksheet) findDisagreement() (first *worksheetRow, disagreement string) {
	deadline := w.deadline.At.Format("2 January 2006, 15:04")
	rows := w.sortedRows()
	if due := w.classDue(); w.deadline.agreesWith(due) {
		return nil, ""
	} else if !due.IsZero() {
		first = rows[slices.IndexFunc(rows, func(r *worksheetRow) bool { return r.due.Equal(due) })]
		return first, fmt.Sprintf("Moodle's due date is %q, and the deadline is %s", first.Due, deadline)
	}
	for _, row := range rows {
		delay := row.submitted.Sub(w.deadline.due())
		switch {
		case row.submitted.IsZero() || row.Extension != "":
		case row.Delay != nil && row.IsLateBy(delay):
			// This confirms the zone. Another row may be late for a time limit.
			return nil, ""
		case first == nil && (row.Delay != nil || delay > tolerance):
			first = row
		}
	}
	if first == nil {
		return nil, ""
	}
	return first, fmt.Sprintf("Moodle says %q of work from %q, which does not fit the deadline of %s",
		first.FullStatus, first.Time, deadline)
}
