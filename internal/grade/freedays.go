package grade

import (
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/classroom"
	"gavel/internal/intake"
	"gavel/internal/result"
	"gavel/internal/ruling"
)

// freeDays is what the term's earlier assignments have left of each student's allowance.
type freeDays struct {
	allowed int
	// used and unsettledIn go by folded ids. The second has a folder in which the student's work awaits a person.
	used        map[string]int
	unsettledIn map[string]string
}

// readFreeDays reads the results in the folders of the earlier assignments.
func readFreeDays(late ruling.Lateness, out string, students intake.Students) (freeDays, error) {
	days := freeDays{allowed: late.FreeDays, used: map[string]int{}, unsettledIn: map[string]string{}}
	isInClass := map[string]bool{}
	for id := range students {
		isInClass[classroom.FoldID(id)] = true
	}
	counted := []string{out}
	for _, dir := range late.Earlier {
		if slices.ContainsFunc(counted, func(other string) bool { return isSameFolder(dir, other) }) {
			return days, late.At.Errorf("%s is this grading's own folder, or is listed twice; list each earlier one once", dir)
		}
		counted = append(counted, dir)
		earlier, err := folder{out: dir, state: filepath.Join(dir, stateDir)}.readEarlier(nil, "")
		if err != nil {
			return days, err
		}
		if earlier.Problems == nil {
			return days, late.At.Errorf("%s holds no grading; list the --out folders of the earlier assignments", dir)
		}
		if !slices.ContainsFunc(earlier.Records, func(r result.Record) bool { return isInClass[classroom.FoldID(r.Student)] }) {
			return days, late.At.Errorf("%s has none of this class's student numbers; grade both with one roster", dir)
		}
		days.add(dir, earlier.Records)
	}
	return days, nil
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (d freeDays) add(dir string, records []result.Record) {
	for _, record := range records {
		id, days := classroom.FoldID(record.Student), record.Results[0].FreeDays
		d.used[id] += days.Used
		isOpen := func(g result.Graded) bool { return g.FinalStatus() == result.NotJudged }
		if days.Left > 0 && slices.ContainsFunc(record.Results, isOpen) {
			d.unsettledIn[id] = dir
		}
	}
}

// of is a student's account before this assignment.
func (d freeDays) of(student string) result.FreeDays {
	return result.FreeDays{Allowed: d.allowed, Left: max(0, d.allowed-d.used[classroom.FoldID(student)])}
}

// askIfUnsettled takes a result that uses free days, which an earlier assignment may yet turn out to need.
func (d freeDays) askIfUnsettled(g result.Graded) []result.Attention {
	dir := d.unsettledIn[classroom.FoldID(g.Student)]
	if dir == "" {
		return nil
	}
	item := g.Ask(result.ReviewedKey, "it uses free days, and how many are left depends on work in "+dir+
		" that has no score yet; settle that first, or accept the count as it is")
	item.Holds = []string{g.Problem}
	return []result.Attention{item}
}
