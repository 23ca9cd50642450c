package intake

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

type timeKey struct {
	student string
	// problem is "" for a time that holds for all of them.
	problem string
}

// AddTimes gives the work its times from the staff's sheet, in place of the LMS's.
// It returns a warning for each row that names no student of the class.
func (o *Outcome) AddTimes(setting Setting, sheet []classroom.TimeRow) (warnings []string, err error) {
	given, warnings, err := o.latestTimes(setting, sheet)
	if err != nil {
		return nil, err
	}
	isMailed := o.mailTest()
	for _, s := range o.Students.Submissions() {
		// Where some of a student's work came past the LMS, a row that names no problem is about that.
		hasMailed := slices.ContainsFunc(slices.Collect(maps.Values(o.Students[s.Student].Work)), isMailed)
		needsProblem := hasMailed && !isMailed(s.Work) && !s.Work.Late
		if row, found := rowOf(s, given, needsProblem); found {
			s.Work.Submitted, s.Work.Pushed = &row.Time, nil
			// Shards must agree on it, wherever their sheets lie.
			at := fault.Position{File: filepath.Base(row.Position.File), Line: row.Position.Line}
			s.Work.TimeRow = &TimeRow{At: at, IsForAll: row.Problem == ""}
		}
	}
	return warnings, nil
}

// mailTest recognises work that came outside the class's download.
func (o *Outcome) mailTest() func(*Work) bool {
	classUsesLMS := slices.ContainsFunc(o.Students.Submissions(), func(s Submission) bool { return s.Work.lms != "" })
	return func(w *Work) bool {
		return (classUsesLMS && w.lms == "" || w.isOneStudents) && w.Remembered && w.Hash != ""
	}
}

func (o *Outcome) latestTimes(
	setting Setting, rows []classroom.TimeRow,
) (times map[timeKey]classroom.TimeRow, warnings []string, err error) {
	find := o.studentFinder()
	times = map[timeKey]classroom.TimeRow{}
	for _, row := range rows {
		problem, err := problemInRow(setting, row)
		if err != nil {
			return nil, nil, err
		}
		students := []string{find(row.Students)}
		if students[0] == "" {
			students = o.membersOf(row.Students)
		}
		if students == nil {
			warnings = append(warnings, fmt.Sprintf("%s: the class has no student %q", row.Position, row.Students[0]))
		}
		for _, student := range students {
			if key := (timeKey{student: student, problem: problem}); row.Time.After(times[key].Time) {
				times[key] = row
			}
		}
	}
	return times, warnings, nil
}

// membersOf finds the group that any of some names is, in the assignment file or on the roster.
func (o *Outcome) membersOf(names []string) []string {
	m := o.matcher
	for _, name := range names {
		if members := m.groups[classroom.FoldName(name)]; members != nil {
			return m.members(members)
		}
		if rows := m.rosterIndex.byGroup[classroom.FoldName(name)]; rows != nil {
			return m.numbersOf(rows)
		}
	}
	return nil
}

// rowOf finds the row for some work. A group's work came in when any member's row says so.
func rowOf(s Submission, times map[timeKey]classroom.TimeRow, needsProblem bool) (classroom.TimeRow, bool) {
	for _, student := range append([]string{s.Student}, s.Work.Group...) {
		if row, found := times[timeKey{student: student, problem: s.Problem}]; found {
			return row, true
		}
		if row, found := times[timeKey{student: student}]; found && !needsProblem {
			return row, true
		}
	}
	return classroom.TimeRow{}, false
}

// problemInRow spells a row's problem as the course does.
func problemInRow(setting Setting, row classroom.TimeRow) (string, error) {
	ids := []string{""}
	for _, p := range setting.Problems {
		ids = append(ids, p.ID)
	}
	ids = append(ids, setting.OtherProblems...)
	if slices.Contains(ids, row.Problem) {
		return row.Problem, nil
	}
	fold := func(id string) string { return classroom.FoldID(classroom.FoldName(id)) }
	if i := slices.IndexFunc(ids, func(id string) bool { return fold(id) == fold(row.Problem) }); i >= 0 {
		return ids[i], nil
	}
	return "", row.Position.Errorf("the course has no problem %q; %s", row.Problem, text.Suggest(row.Problem, ids[1:]))
}

// studentFinder finds the student whom any of some ids names: by number, by alias, or by any id on the roster.
func (o *Outcome) studentFinder() func(ids []string) string {
	byFolded := map[string][]string{}
	for id := range o.Students {
		byFolded[classroom.FoldID(id)] = append(byFolded[classroom.FoldID(id)], id)
	}
	m := o.matcher
	find := func(id string) []string {
		if o.Students[id] != nil {
			return []string{id}
		}
		if alias := m.rules.Aliases[id]; alias != "" {
			return []string{m.number(alias)}
		}
		if students := byFolded[classroom.FoldID(id)]; students != nil || m.rosterIndex.roster == nil {
			return students
		}
		if students, found := m.find(&claimant{claim: claim{id: id}}); found != byStaff {
			return students
		}
		return nil
	}
	return func(ids []string) string {
		for _, id := range ids {
			if students := find(id); len(students) == 1 {
				return students[0]
			}
		}
		return ""
	}
}

// CheckOrder asks about each attempt that counts for having been given later, where the times say otherwise.
// It needs all the times to be there.
func (o *Outcome) CheckOrder() {
	for _, s := range o.Students.Submissions() {
		work, other := s.Work, s.Work.displaced
		if other == nil || work.Submitted == nil {
			continue
		}
		otherCameLater := other.submitted != nil && other.submitted.After(*work.Submitted)
		// The staff's time is then that of the mail.
		mailCameLater := work.lmsTime != nil && work.Submitted.After(*work.lmsTime)
		if !otherCameLater && !mailCameLater {
			continue
		}
		item := result.Attention{Student: s.Student, File: work.Upload, Holds: []string{s.Problem}}
		item.Reason = "by the times, " + other.Path + " came after it; correct the time, or say which counts"
		choice := proposal{line: result.FileLine{File: result.FileWord, Problem: s.Problem}}
		choice.choices = []string{strconv.Quote(other.Path), strconv.Quote(work.Upload)}
		files := append(fingerprints([]*upload{other}), o.Students[s.Student].FilesFor(s.Problem).All()...)
		item.Settlement = choice.choice(o.Ledger.Record(files))
		o.Attention = append(o.Attention, item)
	}
}
