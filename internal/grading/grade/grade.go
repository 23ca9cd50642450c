// Package grade takes a class from its download to its reports.
//
// It reads and writes the files, and calls on the packages that decide: intake
// for whose work is whose, engine for the verdicts, and ruling for the final scores.
package grade

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/judging/cluster"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// Options say how to run a grading.
type Options struct {
	// Out is the folder for the reports. A dry run needs none.
	Out    string
	DryRun bool
	// Student, if set, is the one student to judge afresh. Nothing is written then.
	Student string
	// Explain, if set, has each rejection explained.
	Explain *explain.Options
	// Shard, if set, is the share to grade. Its results are stored for Merge, and no report is written.
	Shard Shard
	// StopAt, if set, is when to start no more cases. Grading into the same folder again goes on from there.
	StopAt time.Time
	// Settings, if set, are for the folder to remember.
	Settings *Settings
	// Cluster, if set, has workers judge.
	Cluster  *cluster.Options
	Progress result.Progress
	// Offline has the folder's copy of each server's work used as it is.
	Offline bool
	// Status, if set, is told of a wait for a server.
	Status func(string)
}

// A setup is what a grading starts from. Nothing changes it.
type setup struct {
	engine     *engine.Engine
	course     *course.Course
	assignment *Assignment
	options    Options
	problems   []*problem
	roster     roster
	folder     folder
	marking    marking
	freeDays   freeDays
	fetched    []fetched
}

// Grade grades a class. Work that an earlier run into the same folder saw, and this one's sources lack, stays.
func Grade(
	ctx context.Context, e *engine.Engine, c *course.Course, a *Assignment, options Options,
) (*result.Grading, error) {
	problems, err := loadProblems(ctx, e, c, a, options)
	if err != nil {
		return nil, err
	}
	roster, err := readRoster(a.Roster, a.Column, a.Replace, c.Encoding)
	if err != nil {
		return nil, err
	}
	folder, err := openFolderFor(e, options)
	if err != nil {
		return nil, err
	}
	defer folder.close()
	s := setup{
		engine:     e,
		course:     c,
		assignment: a,
		options:    options,
		problems:   problems,
		roster:     roster,
		folder:     folder,
	}

	var unfinished []string
	if !options.DryRun && options.Student == "" && options.Shard == (Shard{}) {
		if unfinished, err = folder.notePending(a.Sources); err != nil {
			return nil, err
		}
	}
	if err := s.fetchAll(ctx); err != nil {
		return nil, err
	}
	in, err := takeIn(ctx, s)
	if err != nil {
		return nil, err
	}
	in.warnings = append(in.warnings, unfinished...)
	if s.marking, err = readCheckedMarks(s, in); err != nil {
		return nil, err
	}
	if s.freeDays, err = readFreeDays(a.Policy.Late, options.Out, in.Students); err != nil {
		return nil, err
	}
	switch {
	case options.Student != "":
		return gradeAppeal(ctx, s, in)
	case options.Shard != Shard{}:
		return gradeShard(ctx, s, in)
	case options.DryRun:
		return dryRun(s, in)
	default:
		return gradeClass(ctx, s, in)
	}
}

// readCheckedMarks finds, before anything is judged, a row of marks that is wrong.
func readCheckedMarks(s setup, in handedIn) (marking, error) {
	m, err := readMarking(s.assignment, s.course.Encoding)
	// A shard's folder is not the class's.
	if err == nil && s.options.Shard == (Shard{}) {
		m, err = m.withFolder(s.folder, s.course.Encoding)
	}
	if err != nil {
		return marking{}, err
	}
	return m.checked(in.Students.IDs(), idsOf(s.problems))
}

func gradeClass(ctx context.Context, s setup, in handedIn) (*result.Grading, error) {
	earlier, err := s.folder.readEarlier(in.Ledger, "")
	if err != nil {
		return nil, err
	}
	if err := s.marking.checkNoneLost(earlier); err != nil {
		return nil, err
	}
	grading, err := judgeAndScore(ctx, s, in)
	if err != nil {
		return nil, err
	}
	staff := s.assignment.staffLines(in.Students)
	earlier.settleClass(grading.Class, staff)
	doubted, err := checkAnswerKeys(ctx, s, in.Students, grading.Class)
	if err != nil {
		return nil, err
	}
	grading.Class.Attention = append(grading.Class.Attention, doubted...)
	if err := explainClass(ctx, s, in.Students, grading); err != nil {
		return nil, err
	}
	s.marking.Rows = s.marking.applyTo(grading.Class, earlier)
	state := map[string]any{absentFile: earlier.account(grading.Class, staff.Dropped)}
	if s.options.Settings != nil {
		state[settingsFile] = s.options.Settings.storedIn(s.options.Out)
	}
	outbox := newOutbox(s, grading.Class)
	err = s.folder.write(grading, reports{
		outbox:  outbox,
		state:   state,
		memory:  in.Memory,
		pages:   pagesOf(s.problems),
		roster:  s.roster,
		marking: s.marking,
		course:  s.course.Title(),
		locale:  s.course.Locale,
	})
	if err != nil {
		return nil, fault.Machine(err)
	}
	if grading.BlankSheets, err = s.marking.startSheets(grading.Class); err != nil {
		return grading, err
	}
	grading.CanPublish = outbox != nil
	return grading, fault.Machine(outbox.save(s, in, grading.Class))
}

// gradeAppeal judges one student afresh, and sets each result beside the stored one.
func gradeAppeal(ctx context.Context, s setup, in handedIn) (*result.Grading, error) {
	id := s.options.Student
	if in.Students[id] == nil {
		return nil, fmt.Errorf("there is no student %q; %s", id, text.Suggest(id, in.Students.IDs()))
	}
	alone := in.only(func(other string) bool { return other == id })
	if s.options.DryRun {
		return dryRun(s, alone)
	}
	earlier, err := s.folder.readEarlier(in.Ledger, id)
	if err != nil {
		return nil, err
	}
	grading, err := judgeAndScore(ctx, s, alone)
	if err != nil {
		return nil, err
	}
	earlier.settle(grading.Class, s.assignment.staffLines(alone.Students))
	s.marking.applyTo(grading.Class, earlier)
	for _, now := range grading.Class.Results {
		grading.Appeals = append(grading.Appeals, result.Appeal{Stored: earlier.result(id, now.Problem), Fresh: now})
	}
	return grading, nil
}

// dryRun says which files count for whom.
func dryRun(s setup, in handedIn) (*result.Grading, error) {
	earlier, err := s.folder.readEarlier(in.Ledger, "")
	if err != nil {
		return nil, err
	}
	grading := newGrading(s, in)
	class := grading.Class
	class.Results = blankResults(s, in.Students)
	class.Attention = slices.Concat(class.Attention, in.Attention, score(s, in.Students, class))
	earlier.settle(class, s.assignment.staffLines(in.Students))
	class.Results = nil
	grading.Matches = []result.Match{}
	for _, id := range in.Students.IDs() {
		student := in.Students[id]
		for _, p := range s.problems {
			match := result.Match{Student: id, Name: student.Name, Problem: p.ID, Files: []string{}}
			if work := student.Work[p.ID]; work != nil {
				match.Files = append(match.Files, work.Paths...)
			}
			grading.Matches = append(grading.Matches, match)
		}
	}
	return grading, nil
}

// judgeAndScore gives every item, whether or not a line has settled it.
func judgeAndScore(ctx context.Context, s setup, in handedIn) (*result.Grading, error) {
	grading := newGrading(s, in)
	class := grading.Class
	judged, err := judge(ctx, s, in.Students)
	if err != nil {
		return nil, err
	}
	class.Warnings = append(class.Warnings, judged.warnings...)
	class.Results = judged.results
	if err := checkChoices(ctx, s, in, class); err != nil {
		return nil, err
	}
	class.Files = append(class.Files[:0], in.Files...)
	untimed := score(s, in.Students, class)
	class.Attention = append(class.Attention, slices.Concat(
		in.Attention, untimed, judged.attention, judgeErrors(class.Results), closeCalls(class.Results))...)
	return grading, nil
}

// newGrading is a grading with no results or items yet.
func newGrading(s setup, in handedIn) *result.Grading {
	class := newClass(s.course, s.assignment, s.problems)
	class.Files = append(class.Files, in.Files...)
	class.Warnings = slices.Clone(in.warnings)
	if deadline := s.assignment.Policy.Late.Deadline; !deadline.IsZero() {
		class.Deadline = &deadline
	}
	return &result.Grading{
		Class:   class,
		Sandbox: string(s.engine.Level()),
		Sources: in.Summaries,
		Out:     s.options.Out,
	}
}
