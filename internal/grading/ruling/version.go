package ruling

import (
	"cmp"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

// VersionOf names a student's work on one problem, or on all of them if problem is "".
func VersionOf(results result.Row, problem string) result.SourceVersion {
	return result.VersionOf(results.Only(problem).Files())
}

// sourceOf is the version that a row holds for. That is the current one, unless newer work has come since it was marked.
func (m Marking) sourceOf(row result.MarkRow, results result.Row) result.SourceVersion {
	// A row that does not say was made on what the last report showed.
	marked := cmp.Or(row.Source, m.rememberedSource(row), m.lastShown(row.Problem))
	standsNow := func(s Standing) bool { return s.Student == row.Student && m.holds(s.Source, results, row.Problem) }
	if marked == "" || m.holds(marked, results, row.Problem) || slices.ContainsFunc(m.Standings, standsNow) {
		return VersionOf(results, row.Problem)
	}
	return marked
}

// lastShown is "" if the last report lacked the student or the problem.
func (m Marking) lastShown(problem string) result.SourceVersion {
	if len(m.Earlier.Results.Only(problem)) == 0 {
		return ""
	}
	return VersionOf(m.Earlier.Results, problem)
}

// holds reports whether nothing is newer than some version, in a student's work on a problem or on all of them.
func (m Marking) holds(version result.SourceVersion, results result.Row, problem string) bool {
	work := results.Only(problem)
	if version == VersionOf(results, problem) {
		return true
	}
	if seen, isOld := m.upgradeVersion(version, results, problem); isOld {
		return !hasNewerWork(work, seen)
	}
	return !hasNewerWork(work, m.Ledger.Seen(version, nil)) && len(work.Files()) > 0
}

// rememberedSource is what the last grading tied the same row to, or "".
func (m Marking) rememberedSource(row result.MarkRow) result.SourceVersion {
	for _, mark := range m.Earlier.Marks {
		hasSamePoints := row.Points == nil || mark.Points != nil && *mark.Points == *row.Points
		if mark.Item == row.Item && hasSamePoints && strings.Contains(mark.Comment, row.Comment) {
			return mark.Source
		}
	}
	for _, comment := range m.Earlier.Comments {
		isAtSamePlace := comment.Problem == row.Problem && comment.File == row.File && comment.Line == row.Line
		if row.Item == "" && isAtSamePlace && comment.Text == row.Comment {
			return comment.Source
		}
	}
	return ""
}

// isMissing reports that nothing came for a problem, not even a report, or for any of them if problem is "".
func isMissing(results result.Row, problem string) bool {
	work := results.Only(problem)
	return len(work.Files()) == 0 && !slices.ContainsFunc(work, func(r result.Graded) bool { return r.Status != result.Missing })
}
