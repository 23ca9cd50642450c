package ruling

import (
	"cmp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Standing says that a student's marks and comments hold for a source other than the one that was marked.
type Standing struct {
	Student string               `json:"student"`
	Source  result.SourceVersion `json:"source"`
}

// Marking is all that people have said of one student's work.
type Marking struct {
	Rubric []result.RubricItem
	// Rows are the student's, as CheckRows returns them.
	Rows      []result.MarkRow
	Standings []Standing
	// Earlier is what the student had after the last grading. It is zero if there was none.
	Earlier result.Record
	Ledger  Ledger
}

// Apply joins the marks to a student's results. It also returns the rows, each with the source that it was made on.
func (m Marking) Apply(results result.Row) (result.Record, []result.MarkRow) {
	record := result.Record{Student: results[0].Student, Name: results[0].Name, Results: results}
	rows := slices.Clone(m.Rows)
	for i := range rows {
		rows[i].Source = m.sourceOf(rows[i], results)
	}
	for _, item := range m.Rubric {
		record.Marks = append(record.Marks, markOf(item, rows, results))
	}
	for _, row := range rows {
		comment := result.Comment{
			Student:  row.Student,
			Problem:  row.Problem,
			File:     row.File,
			Line:     row.Line,
			Text:     row.Comment,
			Source:   row.Source,
			Outdated: row.Source != VersionOf(results, row.Problem),
		}
		if row.Item == "" && !slices.Contains(record.Comments, comment) {
			record.Comments = append(record.Comments, comment)
		}
	}
	return record, rows
}

// markOf joins the rows for one item, which agree on the points. Rows on the current source put older ones aside.
func markOf(item result.RubricItem, rows []result.MarkRow, results result.Row) result.Mark {
	mark := result.Mark{
		Student:   results[0].Student,
		Item:      item.Name,
		MaxPoints: item.Points,
		Problem:   item.Problem,
		Missing:   isMissing(results, item.Problem),
	}
	current := VersionOf(results, item.Problem)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row result.MarkRow) bool { return row.Item != item.Name })
	isOld := func(row result.MarkRow) bool { return row.Source != current }
	if slices.ContainsFunc(rows, func(row result.MarkRow) bool { return !isOld(row) && row.Points != nil }) {
		rows = slices.DeleteFunc(rows, isOld)
	}
	var comments []string
	for _, row := range rows {
		if row.Points != nil {
			mark.Points = row.Points
		}
		if row.Comment != "" && !slices.Contains(comments, row.Comment) {
			comments = append(comments, row.Comment)
		}
		if !mark.Outdated {
			mark.Source = row.Source
			mark.Outdated = isOld(row)
		}
	}
	mark.Comment = strings.Join(comments, "\n")
	return mark
}

// OutdatedMarks has one item for a student if anything was said of a source that has changed since.
func OutdatedMarks(record result.Record) []result.Attention {
	var held, problems []string
	var settlement result.Settlement
	hold := func(problem, what string) {
		if !slices.Contains(held, what) {
			held = append(held, what)
		}
		problems = append(problems, problem)
		settlement = settlement.With(result.SettleMarks(record.Student, VersionOf(record.Results, problem)))
	}
	for _, mark := range record.Marks {
		if mark.Outdated {
			hold(mark.Problem, "the mark for "+mark.Item)
		}
	}
	for _, comment := range record.Comments {
		if comment.Outdated {
			hold(comment.Problem, "a comment")
		}
	}
	if held == nil {
		return nil
	}
	problem := cmp.Or(problems...)
	return []result.Attention{{
		Student: record.Student,
		File:    firstUpload(record.Results, problem),
		Problem: problem,
		Reason: "the source has changed since it was marked, so this is held back: " + text.List(held) +
			"; mark it again in marking.html, or say that the marks stand",
		Settlement: settlement,
	}}
}

func firstUpload(results result.Row, problem string) string {
	for _, r := range results {
		if r.Submission != "" && (problem == "" || r.Problem == problem) {
			return r.Submission
		}
	}
	return ""
}
