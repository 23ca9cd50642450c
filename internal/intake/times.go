package intake

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/text"
)

type timeKey struct {
	student string
	// problem is "" for a time that holds for all of them.
	problem string
}

// AddTimes gives the work its times, from the rows of some sheets. The first sheet that has a student's time
// counts, and in it the latest. It returns a warning for each row that names no student of the class.
func (o *Outcome) AddTimes(setting Setting, sheets ...[]classroom.TimeRow) (warnings []string, err error) {
	find := o.studentFinder()
	isTimed := map[*Work]bool{}
	for _, rows := range sheets {
		times := map[timeKey]time.Time{}
		for _, row := range rows {
			problem, err := problemInRow(setting, row)
			if err != nil {
				return nil, err
			}
			student := find(row.Students)
			if student == "" {
				warning := fmt.Sprintf("%s: the class has no student %q", row.Position, row.Students[0])
				warnings = append(warnings, warning)
				continue
			}
			if key := (timeKey{student: student, problem: problem}); row.Time.After(times[key]) {
				times[key] = row.Time
			}
		}
		for _, s := range o.Students.Submissions() {
			if at := timeOf(s, times); !at.IsZero() && !isTimed[s.Work] {
				s.Work.Submitted = &at
				isTimed[s.Work] = true
			}
		}
	}
	return warnings, nil
}

// timeOf is zero if there is none. A group's work came in when any member's row says so.
func timeOf(s Submission, times map[timeKey]time.Time) (at time.Time) {
	for _, student := range append([]string{s.Student}, s.Work.Group...) {
		at = cmp.Or(at, times[timeKey{student: student, problem: s.Problem}], times[timeKey{student: student}])
	}
	return at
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
		if students := byFolded[classroom.FoldID(id)]; students != nil || m.roll.roster == nil {
			return students
		}
		students, _ := m.find(&claimant{claim: claim{id: id}})
		return students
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
