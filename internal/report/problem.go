package report

import (
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/report/result"
)

// A limitRow is the languages that have the same limits, and those limits in words.
type limitRow struct {
	Languages string
	Limits    string
}

func limitRows(languages []result.LanguageLimits, words message.Templates) []limitRow {
	var rows []limitRow
	for _, language := range languages {
		limits := spellLimits(language.Limits).In(words)
		i := slices.IndexFunc(rows, func(row limitRow) bool { return row.Limits == limits })
		if i >= 0 {
			rows[i].Languages += ", " + language.Name
		} else {
			rows = append(rows, limitRow{Languages: language.Name, Limits: limits})
		}
	}
	return rows
}

// Problems prints a course's list.
func (t *Terminal) Problems(course string, problems []result.Problem) {
	t.prose(faint, "Course: %s", course)
	if len(problems) == 0 {
		t.prose(plain, "There are no problems yet; start one with gavel new.")
		return
	}
	columns := []column{
		{title: "Problem", most: 24},
		{title: "Title", most: 16},
		{title: "Style"},
		{title: "Time", number: true},
		{title: "Memory", number: true},
		{title: "Cases", number: true},
	}
	var rows [][]cell
	for _, p := range problems {
		rows = append(rows, []cell{
			{text: p.ID},
			{text: p.Title},
			{text: p.Style},
			{text: unit.Seconds(p.CPU.Duration())},
			{text: p.Memory.Bytes().String()},
			textCell("%d", p.Cases),
		})
	}
	t.table(columns, rows)
}

// Problem prints one problem.
func (t *Terminal) Problem(course string, p result.Problem) {
	t.prose(bold, "%s", problemTitle(p.ID, p.Title))
	t.prose(faint, "Course: %s", course)
	if p.Source != "" {
		t.prose(faint, "Source: %s", p.Source)
	}
	t.line("")
	for line := range strings.Lines(p.Statement) {
		t.prose(plain, "%s", strings.TrimSuffix(line, "\n"))
	}
	t.line("")
	if p.Function != "" {
		t.signatures(p)
	}
	t.languageLimits(p.Limits)
	t.problemGroups(p.Groups)
	for _, sample := range p.Samples {
		t.line("")
		t.prose(bold, "%s input", sample.Name)
		t.sample(sample.Input)
		t.prose(bold, "%s output", sample.Name)
		t.sample(sample.Output)
	}
	if p.Style == "suite" {
		return
	}
	t.line("")
	t.prose(faint, "For starter code: gavel show %s --starter LANGUAGE", p.ID)
}

func (t *Terminal) languageLimits(languages []result.LanguageLimits) {
	columns := []column{
		{title: "Language", most: 30},
		{title: "Limits", most: 48},
	}
	var rows [][]cell
	for _, row := range limitRows(languages, nil) {
		rows = append(rows, []cell{{text: row.Languages}, {text: row.Limits}})
	}
	t.table(columns, rows)
}

func (t *Terminal) problemGroups(groups []result.ProblemGroup) {
	if len(groups) > 0 {
		t.line("")
	}
	for _, g := range groups {
		line := "Group " + g.Name
		// A student's copy of a problem keeps the points to the staff.
		if slices.ContainsFunc(groups, func(other result.ProblemGroup) bool { return other.Points > 0 }) {
			line += ": " + points(g.Points) + " points"
		}
		if earlier := text.List(g.Depends); earlier != "" {
			line += ", after " + earlier
		}
		t.prose(plain, "%s", line)
	}
}

// sample has no margin and does not wrap, so that it can be copied.
func (t *Terminal) sample(s string) {
	for line := range strings.Lines(text.Safe(s)) {
		t.line(strings.TrimSuffix(line, "\n"))
	}
}

func (t *Terminal) signatures(p result.Problem) {
	first, rest, hasSeveral := strings.Cut(p.Function, "; ")
	switch {
	case !hasSeveral:
		t.prose(plain, "Function: %s", first)
	case p.Style == "class":
		t.prose(plain, "Class: %s", first)
		t.quote(strings.ReplaceAll(rest, "; ", "\n"))
	default:
		t.prose(plain, "Functions:")
		t.quote(strings.ReplaceAll(p.Function, "; ", "\n"))
	}
	t.line("")
}
