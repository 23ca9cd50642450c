package grade

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/remote/git"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// addTimes says when each piece of work came: by the LMS, then by the staff's sheet, and then by their lines.
// unmatched names the rows of the sheet that found no student.
func addTimes(s setup, setting intake.Setting, outcome *intake.Outcome) (unmatched []string, err error) {
	a := s.assignment
	deadline := intake.Deadline{At: a.Policy.Late.Deadline, Penalizes: a.Policy.Late.Penalizes(), HasTimes: a.Times != ""}
	deadline.WorksheetZone = a.WorksheetZone
	if err := outcome.AddWorksheet(setting, deadline); err != nil {
		return nil, err
	}
	outcome.AddFetched(a.TrustsCommitDates)
	addDueDates(s.fetched, a.Policy.Late.Deadline, outcome)
	var sheet []classroom.TimeRow
	if a.Times != "" {
		if sheet, err = classroom.ReadTimes(a.Times, s.course.Encoding, cmp.Or(a.Rules.Zone, time.UTC)); err != nil {
			return nil, err
		}
	}
	if unmatched, err = outcome.AddTimes(setting, sheet); err != nil {
		return nil, err
	}
	for _, line := range a.HandedIn {
		if work := outcome.Students.Work(line.Student, line.Problem); work != nil {
			work.Submitted, work.Pushed, work.TimeRow = &line.Time, nil, nil
		}
	}
	outcome.CheckOrder()
	return unmatched, nil
}

// arrivalOf takes nil for no work.
func arrivalOf(work *intake.Work) ruling.Arrival {
	if work == nil {
		return ruling.Arrival{}
	}
	return ruling.Arrival{Time: work.Submitted, Pushed: work.Pushed, Due: work.Due, Late: work.Late, OnTime: work.OnTime}
}

// rowsOfTimes lists the rows of the staff's sheet on which a penalty depends, as decisions.
func rowsOfTimes(late ruling.Lateness, students intake.Students) (rows ruling.Decisions) {
	for _, s := range students.Submissions() {
		row := s.Work.TimeRow
		if row == nil || !s.Work.HasCode() {
			continue
		}
		// Where Canvas and the row agree that the work is on time, it does not matter which attempt the row is of.
		isOnTime := !s.Work.Submitted.After(late.Deadline)
		if isOnTime && s.Work.OnTime {
			continue
		}
		rows = append(rows, ruling.Decision{
			Student:        s.Student,
			Problem:        s.Problem,
			Time:           *s.Work.Submitted,
			IsForAll:       row.IsForAll,
			IsContradicted: isOnTime && s.Work.Late,
			At:             row.At,
		})
	}
	return rows
}

// askTime is the item for work whose penalty is not known.
func askTime(g result.Graded, late ruling.Lateness, pushed *ruling.Span) result.Attention {
	item := g.Ask(result.HandedInKey, "the penalty needs to know when the work for "+g.Problem+" came, and "+whyUntimed(pushed, late))
	if late.Deadline.IsZero() {
		item = g.Ask(result.OverridesKey, "nothing says whether the work for "+g.Problem+" is late; "+
			"add deadline: to the assignment file, or set its score")
	}
	item.Holds = []string{g.Problem}
	return item
}

const waysToTime = "set " + git.TokenVariable + " to read the host's record of pushes, give times:, or write trust_commit_dates: true"

// whyUntimed takes nil for work that is not from a repository.
func whyUntimed(pushed *ruling.Span, late ruling.Lateness) string {
	if pushed == nil {
		return "nothing says"
	}
	spell := func(t time.Time) string { return t.In(late.Deadline.Location()).Format(time.DateTime) }
	switch {
	case pushed.Rearranged != "":
		return fmt.Sprintf("its bytes came earlier, but %s was moved or deleted by %s", pushed.Rearranged, spell(pushed.By))
	case pushed.By.Sub(pushed.After) <= time.Minute:
		return "the host recorded its push at " + spell(pushed.By) + ", which may be some seconds after it came"
	case git.HasToken():
		return "the host has no record of its push, as when a student hides their activity; it was there by " + spell(pushed.By)
	}
	return "gavel knows only that it was there by " + spell(pushed.By) + "; " + waysToTime
}

// checkSomeTime finds, before anything is judged, a penalty for which no work at all has a time.
// unmatched names the rows that found no student.
func (a *Assignment) checkSomeTime(students intake.Students, unmatched []string) error {
	late := a.Policy.Late
	programs := slices.DeleteFunc(students.Submissions(), func(s intake.Submission) bool { return s.Work.Hash == "" })
	hasTime := func(s intake.Submission) bool {
		_, isKnown := late.Penalty(s.Student, arrivalOf(s.Work), late.FreeDays)
		// A repository has an item of its own, which says all that is known.
		return isKnown || s.Work.Pushed != nil && !late.Deadline.IsZero()
	}
	switch {
	case len(programs) == 0 || slices.ContainsFunc(programs, hasTime):
		return nil
	case a.Servers != nil && late.Deadline.IsZero():
		return late.At.Errorf("the penalty needs a deadline, and no source has one; add a line like: deadline: 2026-03-20 23:59")
	case a.Times == "":
		return late.At.Errorf("the penalty needs to know when %s handed in, and the download does not say; "+
			"add times: with a file of times, or write late: lms", programs[0].Student)
	}
	remedy := "add a row"
	if unmatched != nil {
		remedy += ", or correct one of these: " + text.List(unmatched)
	}
	return fault.In(a.Times).Errorf("it has no time for %s's work on %s, and the penalty needs one; %s",
		programs[0].Student, programs[0].Problem, remedy)
}
