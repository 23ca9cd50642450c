package ruling

import (
	"slices"
	"strings"

	"gavel/internal/content"
	"gavel/internal/result"
)

// VersionOf names a student's source for one problem, or for all of them if problem is "".
func VersionOf(results result.Row, problem string) result.SourceVersion {
	var hashes []string
	for _, r := range results {
		if r.SourceHash != "" && (problem == "" || r.Problem == problem) {
			hashes = append(hashes, r.SourceHash)
		}
	}
	if hashes == nil {
		return result.NoSource
	}
	slices.Sort(hashes)
	// The letter keeps a spreadsheet from taking it for a number.
	return result.SourceVersion("v" + content.Key(hashes)[:10])
}

// sourceOf is the source that a row holds for. One that does not say was made on what the last report showed.
func (m Marking) sourceOf(row result.MarkRow, results result.Row) result.SourceVersion {
	current := VersionOf(results, row.Problem)
	if slices.Contains(m.Standings, Standing{Student: row.Student, Source: current}) {
		return current
	}
	if row.Source != "" {
		return row.Source
	}
	if remembered := m.rememberedSource(row); remembered != "" {
		return remembered
	}
	if shown := VersionOf(m.Earlier.Results, row.Problem); shown != result.NoSource {
		return shown
	}
	return current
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

// isMissing reports that nothing came for a problem, or for any of them if problem is "".
func isMissing(results result.Row, problem string) bool {
	return !slices.ContainsFunc(results, func(r result.Graded) bool {
		return r.Status != result.Missing && (problem == "" || r.Problem == problem)
	})
}
