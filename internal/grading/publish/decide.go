package publish

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gavel/internal/grading/remote"
	"gavel/internal/report/result"
)

// WorkHasChanged is why a student who has handed in again is held back.
const WorkHasChanged = "the work has changed since it was graded, or its due date has; grade again"

// A step is what to do for one parcel.
type step struct {
	Parcel
	entry remote.Entry
	// wanted is the grade that the server should have, or nil if none is to be sent.
	wanted *float64
	// sendsGrade and sendsFeedback are both false if hold is set.
	sendsGrade, sendsFeedback bool
	hold                      string
}

func (s step) sends() bool { return s.sendsGrade || s.sendsFeedback }

func (s *step) holdBack(reason string) {
	s.hold, s.sendsGrade, s.sendsFeedback = reason, false, false
}

// isSame allows for the decimals that a server keeps.
func isSame(a, b float64) bool { return math.Abs(a-b) < 0.001 }

func isAmong(grade *float64, grades []float64) bool {
	return grade != nil && slices.ContainsFunc(grades, func(other float64) bool { return isSame(*grade, other) })
}

// rules are what decides a step, besides the student.
type rules struct {
	terms        remote.Terms
	feedbackOnly bool
	ledger       Ledger
}

// decide takes what the server has. isListed is false for a student whom it no longer has.
func (r rules) decide(parcel Parcel, entry remote.Entry, isListed bool) step {
	s := step{Parcel: parcel, entry: entry}
	written := r.ledger[parcel.Account]
	if entry.Sealed != "" && entry.Sealed == written.Sealed {
		s.entry.Tag = written.Tag
	}
	if parcel.Share != nil && r.terms.Maximum > 0 && !r.feedbackOnly {
		s.wanted = new(math.Round(*parcel.Share*r.terms.Maximum*100) / 100)
		s.sendsGrade = !isAmong(entry.Grade, []float64{*s.wanted})
	}
	s.sendsFeedback = s.entry.Tag.Work != parcel.Tag.Work || !r.feedbackOnly && s.entry.Tag != parcel.Tag
	// Sealed feedback cannot be read, and a save that lacked it would clear it.
	s.sendsFeedback = !parcel.IsMissing && (s.sendsFeedback || s.sendsGrade && entry.Sealed != "")

	switch hold := r.ownHold(parcel); {
	case hold != "":
		s.holdBack(hold)
	case !isListed:
		s.holdBack("the student is no longer in the assignment; grade again")
	case entry.IsUnread:
		s.holdBack(entry.Barred)
	case entry.Revision != parcel.Revision:
		s.holdBack(WorkHasChanged)
	case s.sends():
		if hold := r.serversHold(s, written); hold != "" {
			s.holdBack(hold)
		}
	}
	if s.wanted == nil && !r.feedbackOnly && isAmong(entry.Grade, written.Grades) {
		s.hold = cmp.Or(s.hold, "there is no total now") + ", and gavel's earlier grade is still there"
	}
	return s
}

func (r rules) ownHold(parcel Parcel) string {
	if r.feedbackOnly {
		return parcel.EarlyHold
	}
	return parcel.Hold
}

// serversHold says why the server's entry must be left as it is, or is "". With feedbackOnly it names no grade.
func (r rules) serversHold(s step, written Written) string {
	grade := s.entry.Grade
	isPersons := grade != nil && !isAmong(grade, written.Grades) && !isAmong(grade, s.Replaces)
	switch {
	case s.entry.Barred != "":
		return s.entry.Barred
	case r.feedbackOnly && grade != nil:
		return "the student has a grade already"
	case isPersons && s.sendsGrade:
		return fmt.Sprintf("a person has set the grade to %v, and gavel has %v; to replace it, add replace_grades: [{student: %q, grade: %[1]v}], and grade again",
			*grade, *s.wanted, s.Student)
	case grade == nil && s.sendsGrade && written.HasArrived:
		return fmt.Sprintf("a person has removed gavel's grade; enter %v there if it should count", *s.wanted)
	case s.entry.Sealed != "" && s.entry.Sealed != written.Sealed:
		return "it has been edited there, and sending would clear any feedback that is not released; release it first"
	case s.sendsGrade && r.terms.IsCapped && *s.wanted > r.terms.Maximum:
		return fmt.Sprintf("%v is above the maximum of %v, which is refused; enter it in the gradebook, or lower the bonus", *s.wanted, r.terms.Maximum)
	}
	return ""
}

// A unit is the steps that depend on each other: those of one repository, or of a group that shares its grade.
type unit []step

// units keeps the order of each unit's first step.
func units(steps []step) (all []unit) {
	type destination struct{ group, account string }
	places := map[destination]int{}
	for _, s := range steps {
		to := destination{group: s.entry.Group}
		if to.group == "" {
			to.account = s.Account
		}
		if _, isKnown := places[to]; !isKnown {
			places[to] = len(all)
			all = append(all, nil)
		}
		all[places[to]] = append(all[places[to]], s)
	}
	for _, u := range all {
		u.reconcile()
	}
	return all
}

// reconcile holds back what would reach a member for whom it is wrong.
func (u unit) reconcile() {
	first := u[0]
	sharesAccount := len(u) > 1 && u[1].Account == first.Account
	if !slices.ContainsFunc(u, func(s step) bool { return s.sendsGrade || sharesAccount && s.sendsFeedback }) {
		return
	}
	reason := ""
	for _, s := range u {
		switch {
		case s.hold != "":
			reason = "it would reach " + s.Student + " too, who is held back"
		case reason != "":
		case sharesAccount && s.Tag != first.Tag:
			reason = "the members of its repository differ in their scores or comments; hand out the pages in feedback/ yourself"
		case !sharesAccount && (s.wanted == nil || !isAmong(first.wanted, []float64{*s.wanted})):
			reason = "one grade goes to the whole group, whose totals differ; have the assignment grade each student individually"
		}
	}
	for i := range u {
		if reason != "" && u[i].hold == "" {
			u[i].holdBack(reason)
		}
	}
}

func (u unit) sends() bool { return slices.ContainsFunc(u, step.sends) }

// shown is a step as a report has it. With feedbackOnly it holds no grade.
func (r rules) shown(s step) result.Delivery {
	d := result.Delivery{Student: s.Student, Feedback: s.sendsFeedback, Reason: s.hold, Outcome: result.Unchanged}
	if !r.feedbackOnly {
		d.Before = s.entry.Grade
	}
	if s.sendsGrade {
		d.After = s.wanted
	}
	switch {
	case s.hold != "":
		d.Outcome = result.HeldBack
	case s.sends():
		d.Outcome = result.ToSend
	case s.IsMissing:
		d.Outcome = result.NothingToSend
	}
	return d
}
