package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gavel/internal/course"
	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// Problem is what students may know of a problem.
type Problem struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Source   string        `json:"source,omitempty"`
	Style    string        `json:"style"`
	Function string        `json:"function,omitempty"`
	CPU      result.Millis `json:"time_limit_ms"`
	Memory   result.KiB    `json:"memory_limit_kib"`
	Points   result.Points `json:"points"`
	Cases    int           `json:"cases"`

	// Only Describe fills these.
	Statement string           `json:"statement,omitempty"`
	Limits    []LanguageLimits `json:"limits,omitempty"`
	Groups    []Group          `json:"groups,omitempty"`
	Samples   []Sample         `json:"samples,omitempty"`
}

// LanguageLimits are the limits in one language.
type LanguageLimits struct {
	Language language.ID `json:"language"`
	Name     string      `json:"name"`
	result.Limits
}

// Group is a group of cases.
type Group struct {
	Name    string        `json:"name"`
	Points  result.Points `json:"points"`
	Depends []string      `json:"depends,omitempty"`
}

// Sample is a public case.
type Sample struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Output string `json:"output"`
}

// Summarise gives a problem's row in a list.
func Summarise(p *course.Problem) (Problem, error) {
	summary := Problem{
		ID: p.ID, Title: p.Title, Source: p.Source, Style: "stdio",
		CPU: result.InMillis(p.TimeLimit), Memory: result.InKiB(p.MemoryLimit), Points: p.Points,
	}
	if p.Interactor != nil {
		summary.Style = "interactive"
	}
	if p.Function != nil {
		summary.Style, summary.Function = "function", p.Function.String()
	}
	cases, err := p.CasesSoFar()
	summary.Cases = len(cases)
	return summary, err
}

// Describe adds the statement, each language's limits, and the samples.
func Describe(p *course.Problem) (Problem, error) {
	d, err := Summarise(p)
	if err != nil {
		return d, err
	}
	if d.Statement, err = p.Statement(); err != nil {
		return d, err
	}
	for _, l := range p.Usable() {
		cpu, memory := p.LimitsFor(l, false)
		d.Limits = append(d.Limits, LanguageLimits{l.ID, l.Name, result.Limits{
			CPU: result.InMillis(cpu), Memory: result.InKiB(memory + l.Overhead), Overhead: result.InKiB(l.Overhead),
		}})
	}
	for _, g := range p.Groups {
		d.Groups = append(d.Groups, Group{g.Name, g.Points, g.Depends})
	}
	cases, err := p.CasesSoFar()
	for _, c := range cases {
		// An interactive problem's files are the interactor's, not what the student's program sees.
		if c.Public && p.Interactor == nil && err == nil {
			sample := Sample{Name: c.Name}
			if sample.Input, err = readSample(p, c.Input); err == nil {
				sample.Output, err = readSample(p, c.Output)
			}
			d.Samples = append(d.Samples, sample)
		}
	}
	return d, err
}

func readSample(p *course.Problem, file string) (string, error) {
	const most = 64 << 10
	source := p.Read(file).Open()
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(source, most+1))
	return text.Clip(string(data), most), err
}

// LimitRows puts the languages that have the same limits together: their names, and the limits in words.
func (p Problem) LimitRows() (rows [][2]string) {
	for _, l := range p.Limits {
		limits := spellLimits(l.Limits)
		if i := slices.IndexFunc(rows, func(row [2]string) bool { return row[1] == limits }); i >= 0 {
			rows[i][0] += ", " + l.Name
		} else {
			rows = append(rows, [2]string{l.Name, limits})
		}
	}
	return rows
}

// Problems prints a course's list.
func (t *Terminal) Problems(course string, problems []Problem) {
	t.prose(faint, "Course: %s", course)
	if len(problems) == 0 {
		t.prose(plain, "There are no problems yet; start one with gavel new.")
		return
	}
	var rows [][]cell
	for _, p := range problems {
		rows = append(rows, []cell{
			{text: p.ID}, {text: p.Title}, {text: p.Style}, {text: unit.Seconds(p.CPU.Duration())}, {text: p.Memory.Bytes().String()}, textCell("%d", p.Cases),
		})
	}
	t.table([]column{
		{title: "Problem", most: 24}, {title: "Title", most: 16}, {title: "Style"},
		{title: "Time", number: true}, {title: "Memory", number: true}, {title: "Cases", number: true},
	}, rows)
}

// Problem prints one problem.
func (t *Terminal) Problem(course string, p Problem) {
	t.prose(bold, "%s", strings.TrimSpace("Problem "+p.ID+" "+p.Title))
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
		t.prose(plain, "Function: %s", p.Function)
		t.line("")
	}
	var rows [][]cell
	for _, row := range p.LimitRows() {
		rows = append(rows, []cell{{text: row[0]}, {text: row[1]}})
	}
	t.table([]column{{title: "Language", most: 30}, {title: "Limits", most: 48}}, rows)
	for i, g := range p.Groups {
		if i == 0 {
			t.line("")
		}
		t.prose(plain, "%s", strings.TrimSuffix(fmt.Sprintf("Group %s: %s points, after %s", g.Name, points(g.Points), text.List(g.Depends)), ", after "))
	}
	for _, sample := range p.Samples {
		t.line("")
		t.prose(bold, "%s input", sample.Name)
		t.sample(sample.Input)
		t.prose(bold, "%s output", sample.Name)
		t.sample(sample.Output)
	}
	t.line("")
	t.prose(faint, "For starter code: gavel show %s --starter LANGUAGE", p.ID)
}

// sample has no margin and does not wrap, so that it can be copied.
func (t *Terminal) sample(s string) {
	for line := range strings.Lines(text.Safe(s)) {
		t.line(strings.TrimSuffix(line, "\n"))
	}
}
