package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"gavel/internal/base/fault"
	"gavel/internal/grading/remote"
	"gavel/internal/report/result"
)

// A Job is the publishing of one grading at one server.
type Job struct {
	Server  remote.Server
	Parcels []Parcel
	// Sends is false to only show what would change.
	Sends        bool
	FeedbackOnly bool
	// FeedbackFor reads a student's.
	FeedbackFor func(Parcel) (*remote.Feedback, error)
	Ledger      Ledger
	// SaveLedger is called before anything is sent that Ledger must know of.
	SaveLedger func() error
	Progress   result.Progress
}

// batchSize is how many units are read, written and read back together. Each is read again just before it is
// written, so that a person's change of a few seconds ago is seen.
const batchSize = 8

// Run fills in what became of each student. After an error, that says how far it got.
func (j Job) Run(ctx context.Context, into *result.Destination) error {
	terms, err := j.Server.Terms(ctx)
	if err != nil {
		return err
	}
	if terms.NoGrades != "" && !j.FeedbackOnly {
		return fmt.Errorf("%s: %s, or use --feedback-only", into.Address, terms.NoGrades)
	}
	into.Notes = terms.Notes
	r := rules{terms: terms, feedbackOnly: j.FeedbackOnly, ledger: j.Ledger}
	planned, err := j.plan(ctx, r, j.Parcels)
	if err != nil {
		return err
	}
	deliveries := map[string]result.Delivery{}
	defer func() {
		for _, parcel := range j.Parcels {
			into.Students = append(into.Students, deliveries[parcel.Student])
		}
	}()
	for _, s := range slices.Concat(planned...) {
		deliveries[s.Student] = r.shown(s)
	}
	if !j.Sends {
		return nil
	}
	planned = slices.DeleteFunc(planned, func(u unit) bool { return !u.sends() })
	j.Progress(len(planned), 0)
	for batch := range slices.Chunk(planned, batchSize) {
		if err := j.sendBatch(ctx, r, batch, deliveries); err != nil {
			return cmp.Or(err, j.SaveLedger())
		}
		j.Progress(0, len(batch))
	}
	return j.SaveLedger()
}

// Changed lists the students who have handed in again at the server since the grading, or may have.
func (j Job) Changed(ctx context.Context) (students []string, err error) {
	if _, err := j.Server.Terms(ctx); err != nil {
		return nil, err
	}
	entries, err := j.read(ctx, j.Parcels)
	for _, parcel := range j.Parcels {
		if entry, isListed := entries[parcel.Account]; isListed && entry.Revision != parcel.Revision {
			students = append(students, parcel.Student)
		}
	}
	return students, err
}

func (j Job) read(ctx context.Context, parcels []Parcel) (map[string]remote.Entry, error) {
	var accounts []string
	for _, parcel := range parcels {
		accounts = append(accounts, parcel.Account)
	}
	entries, err := j.Server.Read(ctx, slices.Compact(slices.Sorted(slices.Values(accounts))))
	if err != nil {
		return nil, err
	}
	// Once one of gavel's grades is there, an earlier one that comes back is a person's.
	for _, account := range accounts {
		if entry, written := entries[account], j.Ledger[account]; isAmong(entry.Grade, written.Grades) {
			written.Grades, written.HasArrived = []float64{*entry.Grade}, true
			j.Ledger[account] = written
		}
	}
	return entries, nil
}

func (j Job) plan(ctx context.Context, r rules, parcels []Parcel) ([]unit, error) {
	entries, err := j.read(ctx, parcels)
	var steps []step
	for _, parcel := range parcels {
		entry, isListed := entries[parcel.Account]
		steps = append(steps, r.decide(parcel, entry, isListed))
	}
	return units(steps), err
}

func (j Job) sendBatch(ctx context.Context, r rules, batch []unit, deliveries map[string]result.Delivery) error {
	var parcels []Parcel
	for _, s := range slices.Concat(batch...) {
		parcels = append(parcels, s.Parcel)
	}
	batch, err := j.plan(ctx, r, parcels)
	if err != nil {
		return err
	}
	steps := slices.Concat(batch...)
	for _, s := range steps {
		deliveries[s.Student] = r.shown(s)
		if written := j.Ledger[s.Account]; s.sendsGrade {
			written.Grades = append(written.Grades, *s.wanted)
			j.Ledger[s.Account] = written
		}
	}
	if err := j.SaveLedger(); err != nil {
		return err
	}
	// A failure stops no write that is under way, so that reading back tells what became of each.
	failures := make([]error, len(batch))
	sizes := make([]map[string]int, len(batch))
	_ = remote.Each(ctx, len(batch), nil, func(ctx context.Context, i int) error {
		sizes[i], failures[i] = j.send(ctx, batch[i])
		return nil
	})
	after, err := j.read(ctx, parcels)
	if err != nil {
		return cmp.Or(cmp.Or(failures...), err)
	}
	var failure error
	for i, u := range batch {
		for _, s := range u {
			if !s.sends() {
				continue
			}
			d := deliveries[s.Student]
			d.Outcome, d.Reason = result.Sent, j.check(s, after[s.Account], sizes[i][s.Account], failures[i] == nil)
			switch {
			case d.Reason == "":
			case failures[i] == nil:
				d.Outcome = result.NotArrived
			case fault.IsMachine(failures[i]):
				d.Outcome, failure = result.NotArrived, failures[i]
			default: // One student's refusal must not keep the rest of the class waiting.
				d.Outcome, d.Reason = result.NotArrived, failures[i].Error()
			}
			deliveries[s.Student] = d
		}
	}
	return failure
}

// send writes each account once, and a shared grade once. It returns the size of each account's page.
func (j Job) send(ctx context.Context, u unit) (sizes map[string]int, err error) {
	sizes = map[string]int{}
	isGraded := false
	for _, s := range u {
		var update remote.Update
		if s.sendsGrade && !isGraded {
			update.Grade, isGraded = s.wanted, true
		}
		if _, isSent := sizes[s.Account]; s.sendsFeedback && !isSent {
			if update.Feedback, err = j.FeedbackFor(s.Parcel); err != nil {
				return sizes, err
			}
			sizes[s.Account] = len(update.Feedback.Page)
		}
		if update == (remote.Update{}) {
			continue
		}
		if err := j.Server.Write(ctx, s.Account, update); err != nil {
			return sizes, err
		}
	}
	return sizes, nil
}

// check says how the server differs from what was sent, or is "". isAcknowledged says that the write gave no error.
func (j Job) check(s step, now remote.Entry, size int, isAcknowledged bool) string {
	if s.sendsGrade && !isAmong(now.Grade, []float64{*s.wanted}) {
		return fmt.Sprintf("%v was sent, and the grade there is %s", *s.wanted, spell(now.Grade))
	}
	if !s.sendsGrade && s.entry.Grade != nil && !isAmong(now.Grade, []float64{*s.entry.Grade}) {
		return "the grade there changed while the feedback was sent"
	}
	if now.Sealed != "" && isAcknowledged {
		written := j.Ledger[s.Account]
		written.Sealed, written.Tag = now.Sealed, s.Tag
		j.Ledger[s.Account] = written
		return ""
	}
	if s.sendsFeedback && (now.Tag != s.Tag || now.Size != 0 && now.Size != size) {
		return "the feedback there is not what was sent"
	}
	return ""
}

func spell(grade *float64) string {
	if grade == nil {
		return "empty"
	}
	return strconv.FormatFloat(*grade, 'f', -1, 64)
}
