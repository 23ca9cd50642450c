package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/remote"
	"gavel/internal/grading/remote/git"
)

// snapshotFile is in a source's store.
const snapshotFile = "snapshot.json"

// fetched is a source with what its server had.
type fetched struct {
	serverSource
	store    remote.Store
	snapshot *classroom.Snapshot
	// due is the deadline of a student who has none of their own there, or zero for the assignment's.
	due      time.Time
	warnings []string
}

// fetchAll asks the learning systems first, since they may give the roster that names the repositories.
// They also give the deadline, if the assignment has none.
func (s *setup) fetchAll(ctx context.Context) error {
	var people []classroom.Person
	isListed := map[string]bool{}
	late := &s.assignment.Policy.Late
	hasOwnDeadline := !late.Deadline.IsZero()
	for _, source := range s.assignment.Servers {
		if !source.isLMS() {
			continue
		}
		f, err := s.fetch(ctx, source, nil)
		if err != nil {
			return err
		}
		if err := s.takeDeadline(&f, hasOwnDeadline); err != nil {
			return err
		}
		for _, p := range f.snapshot.People {
			if !isListed[p.Number] {
				isListed[p.Number], people = true, append(people, p)
			}
		}
		s.fetched = append(s.fetched, f)
	}
	for i := range s.fetched {
		// An assignment with no due date must not get another's.
		if !hasOwnDeadline && !late.Deadline.IsZero() {
			s.fetched[i].due = cmp.Or(s.fetched[i].due, classroom.NeverDue)
		}
	}
	if s.roster.list == nil && s.fetched != nil {
		var err error
		if s.roster.list, err = classroom.RosterOf(s.fetched[0].Address, people); err != nil {
			return err
		}
	}
	for _, source := range s.assignment.Servers {
		if source.isLMS() {
			continue
		}
		repositories, err := s.repositories(source)
		if err != nil {
			return err
		}
		f, err := s.fetch(ctx, source, repositories)
		if err != nil {
			return err
		}
		if late.ByLMS {
			f.warnings = append(f.warnings, "No LMS knows when work was pushed, so late: lms takes nothing off it; give the penalty under late:")
		}
		s.fetched = append(s.fetched, f)
	}
	return nil
}

// fetch falls back on the folder's copy if the server cannot be asked. publish notices any work that is newer.
func (s *setup) fetch(ctx context.Context, source serverSource, repositories []git.Repository) (fetched, error) {
	f := fetched{serverSource: source, store: source.storeIn(s.folder.state), snapshot: &classroom.Snapshot{}}
	if s.folder.state != "" {
		if err := readJSON(filepath.Join(string(f.store), snapshotFile), f.snapshot); err != nil {
			return f, err
		}
	}
	hasCopy := !f.snapshot.Taken.IsZero()
	// A dry run and an appeal change nothing.
	isLookOnly := s.options.DryRun || s.options.Student != ""
	switch {
	case hasCopy && (s.options.Offline || isLookOnly):
		return s.useCopy(f, "")
	case s.options.Offline:
		return f, source.at.Errorf("--out has no copy of this source yet; grade once without --offline")
	case isLookOnly:
		temp, err := s.engine.TempDir()
		if err != nil {
			return f, err
		}
		f.store = source.storeIn(temp)
	}
	options := remote.Options{Store: f.store, NeedsDue: s.assignment.Policy.Late.Penalizes(), Progress: s.options.Progress, Status: s.options.Status}
	now, err := source.open(git.Assignment{Repositories: repositories}, options).Fetch(ctx, f.snapshot)
	if errors.Is(err, remote.ErrOffline) && hasCopy {
		return s.useCopy(f, ": "+err.Error())
	}
	if err != nil {
		return f, fmt.Errorf("%s: %w", source.at, err)
	}
	now.Taken, f.snapshot = time.Now().UTC(), now
	return f, fault.Machine(content.JSON(now).Save(filepath.Join(string(f.store), snapshotFile)))
}

// useCopy takes why the server was not asked, if that is not the user's choice.
func (s *setup) useCopy(f fetched, why string) (fetched, error) {
	if f.snapshot.LacksOwnDue && s.assignment.Policy.Late.Penalizes() {
		return f, f.at.Errorf("the penalty needs the students' own due dates, which were not fetched; grade once with the server%s", why)
	}
	for _, h := range f.snapshot.HandIns {
		if !f.store.Has(h.Files...) {
			return f, fault.In(string(f.store)).Errorf("some of %s's files are lost from it; grade once with the server%s", h.Folder, why)
		}
	}
	taken := f.snapshot.Taken.In(cmp.Or(s.assignment.Rules.Zone, time.UTC)).Format("2 January 2006, 15:04 MST")
	f.warnings = []string{fmt.Sprintf("This is the work that %s had on %s, and anything newer is not fetched%s", f.Address, taken, why)}
	return f, nil
}

// takeDeadline lets an LMS's due date stand for a deadline that the assignment file lacks.
func (s *setup) takeDeadline(f *fetched, hasOwnDeadline bool) error {
	late, due := &s.assignment.Policy.Late, f.snapshot.Due
	if late.Penalizes() && f.snapshot.Penalizes && len(f.snapshot.HandIns) > 0 {
		return late.At.Errorf("%s's own late policy takes points off too; write late: lms, or turn that policy off", f.snapshot.System)
	}
	if due.IsZero() {
		return nil
	}
	if !hasOwnDeadline {
		f.due = due
		late.Deadline = cmp.Or(late.Deadline, due.In(cmp.Or(s.assignment.Rules.Zone, time.UTC)))
	} else if late.Penalizes() && late.Deadline.Sub(due).Abs() > time.Minute {
		f.warnings = append(f.warnings, fmt.Sprintf("%s's due date is %s. The assignment file's deadline counts, but for students with a due date of their own",
			f.snapshot.System, due.In(late.Deadline.Location()).Format("2 January 2006, 15:04")))
	}
	return nil
}

// addDueDates gives a student's due date in an LMS to their work, by whichever way that came.
// An assignment there for one problem has the last word on it.
func addDueDates(sources []fetched, deadline time.Time, outcome *intake.Outcome) {
	find := outcome.Finder()
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(a, b fetched) int { return cmp.Compare(a.Problem, b.Problem) })
	for _, f := range sources {
		for _, p := range f.snapshot.People {
			student, due := outcome.Students[find(p.Number, p.Login, p.Email)], cmp.Or(p.Due, f.due)
			if student == nil || due.IsZero() {
				continue
			}
			// An extension must not end before the assignment file's own deadline.
			if f.due.IsZero() && due.After(f.snapshot.Due) && !f.snapshot.Due.IsZero() && deadline.After(due) {
				due = deadline
			}
			for problem, work := range student.Work {
				if f.Problem == "" || f.Problem == problem {
					work.Due = &due
				}
			}
		}
	}
}
