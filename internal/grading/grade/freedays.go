package grade

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// freeDays is what the term's earlier assignments have left of each student's allowance.
type freeDays struct {
	allowed int
	// used and doubts go by folded ids. The second says why a student's count is not sure.
	used   map[string]int
	doubts map[string]string
	// atLeast is the most that any one folder counts as used, with those that it lists and this assignment may not.
	atLeast map[string]int
}

// readFreeDays reads the results in the folders of the earlier assignments.
func readFreeDays(late ruling.Lateness, out string, students intake.Students) (freeDays, error) {
	days := freeDays{allowed: late.FreeDays, used: map[string]int{}, atLeast: map[string]int{}, doubts: map[string]string{}}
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
		days.add(dir, earlier.Records, isInClass)
	}
	return days, nil
}

func isSameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (d freeDays) add(dir string, records []result.Record, isInClass map[string]bool) {
	// A student whom it lacks may have had another number then.
	lacking := maps.Clone(isInClass)
	for _, record := range records {
		delete(lacking, classroom.FoldID(record.Student))
	}
	for id := range lacking {
		d.doubts[id] = dir + " has no student with this number; grade that with the same numbers"
	}
	for _, record := range records {
		id, days := classroom.FoldID(record.Student), record.Results[0].FreeDays
		d.used[id] += days.Used
		d.atLeast[id] = max(d.atLeast[id], days.Allowed-days.Left)
		isOpen := func(g result.Graded) bool { return g.FinalStatus() == result.NotJudged }
		if days.Left > 0 && slices.ContainsFunc(record.Results, isOpen) {
			d.doubts[id] = "work in " + dir + " has no score yet; settle that first"
		}
	}
}

// of is a student's account before this assignment.
func (d freeDays) of(student string) result.FreeDays {
	id := classroom.FoldID(student)
	return result.FreeDays{Allowed: d.allowed, Left: max(0, d.allowed-max(d.used[id], d.atLeast[id]))}
}

// askIfUnsettled takes a result that uses free days, which an earlier assignment may yet turn out to need.
func (d freeDays) askIfUnsettled(g result.Graded) []result.Attention {
	doubt := d.doubts[classroom.FoldID(g.Student)]
	if doubt == "" {
		return nil
	}
	item := g.Ask(result.ReviewedKey, "it uses free days that may be spent, since "+doubt+", or accept the count as it is")
	item.Holds, item.About = []string{g.Problem}, "days"
	item.Settlement = result.SettleReview(item, g.Problem, g.Version())
	return []result.Attention{item}
}
