package grade

import (
	"maps"
	"slices"

	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// staffLines are the decisions that only the whole class, or its last grading, can be held to. Shards store them.
type staffLines struct {
	Lines      ruling.Lines     `json:"lines,omitempty"`
	Dropped    ruling.Decisions `json:"dropped,omitempty"`
	NeverLower bool             `json:"keep_scores"`
}

func (a *Assignment) staffLines(students intake.Students) staffLines {
	lines := ruling.Lines{
		result.OverridesKey: a.Policy.Overrides,
		result.ReviewedKey:  a.Reviewed,
		result.AllowedKey:   a.Allowed,
		result.HandedInKey:  slices.Concat(rowsOfTimes(a.Policy.Late, students), a.HandedIn),
	}
	if !a.Policy.Late.Penalizes() {
		delete(lines, result.HandedInKey)
	}
	return staffLines{Lines: lines, Dropped: a.Dropped, NeverLower: a.Policy.NeverLower}
}

// settle holds a class to the staff's lines, and gives each result its floor. It returns the lines that still stand.
func (e earlierGrading) settle(class *result.Class, staff staffLines) ruling.Lines {
	e.upgradeWork(class)
	standing := ruling.StaffDecisions{Lines: staff.Lines, Ledger: e.ledger, Earlier: e.records}.Apply(class)
	// The work of a student who has left the roster is still judged.
	class.Attention = slices.DeleteFunc(class.Attention, func(item result.Attention) bool {
		_, hasLeft := staff.Dropped.For(item.Student, "")
		return hasLeft && item.Key == "aliases"
	})
	before := map[resultKey]result.Graded{}
	for _, r := range e.allResults() {
		before[keyOf(&r)] = r
	}
	for i := range class.Results {
		now := &class.Results[i]
		*now = ruling.KeepEarlier(*now, before[keyOf(now)], staff.NeverLower)
	}
	return standing
}

// settleClass is settle for a whole class, in which the same source may have come from several students.
func (e earlierGrading) settleClass(class *result.Class, staff staffLines) {
	reviewed := e.settle(class, staff)[result.ReviewedKey]
	class.Attention = append(class.Attention, identicalSources(class, reviewed)...)
}

// allResults ends with those of the last grading.
func (e earlierGrading) allResults() []result.Graded {
	all := slices.Clone(e.absent.Results)
	for _, record := range e.Records {
		all = append(all, record.Results...)
	}
	return all
}

// account lists how a finished class differs from the last grading. It returns what the folder must remember of that.
func (e earlierGrading) account(class *result.Class, dropped ruling.Decisions) absent {
	now := ruling.Snapshot{Gavel: class.Gavel, Problems: class.Problems, Records: class.Records()}
	if e.Problems != nil {
		class.Changes = ruling.Changes(e.Snapshot, now, class.Files)
	}
	gone := absent{Students: ruling.Vanished{}}
	maps.Copy(gone.Students, e.absent.Students)
	gone.Students.Update(e.Records, now.Records, class.Files)
	class.Attention = append(class.Attention, gone.Students.Attention(dropped)...)

	isKept := map[resultKey]bool{}
	for i := range class.Results {
		isKept[keyOf(&class.Results[i])] = true
	}
	for _, r := range slices.Backward(e.allResults()) {
		if !isKept[keyOf(&r)] && r.SourceHash != "" {
			isKept[keyOf(&r)] = true
			gone.Results = append(gone.Results, r)
		}
	}
	return gone
}
