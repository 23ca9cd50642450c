package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"gavel/internal/result"
	"gavel/internal/sandbox"
	"gavel/internal/text"
)

// ClassJSON writes results.json, a result on each line, so that a large class needs little memory.
func ClassJSON(w io.Writer, class *result.Class) error {
	head := *class
	head.Results = nil
	start, err := json.Marshal(struct {
		Schema int `json:"schema"`
		result.Class
	}{schema, head})
	if err != nil {
		return err
	}
	if _, err = fmt.Fprintf(w, "%s,\"results\":[\n", start[:len(start)-1]); err != nil {
		return err
	}
	for i := range class.Results {
		line, err := json.Marshal(&class.Results[i])
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%s%s\n", line, map[bool]string{true: ","}[i+1 < len(class.Results)]); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "]}\n")
	return err
}

// MatchesJSON writes what a dry run found.
func MatchesJSON(w io.Writer, g *result.Grading) error {
	return writeJSON(w, struct {
		header
		Matches   []result.Match     `json:"matches"`
		Attention []result.Attention `json:"attention"`
	}{header{schema, g.Class.Course}, g.Matches, g.Class.Attention})
}

func statusWords(s result.Status) string { return strings.ReplaceAll(string(s), "_", " ") }

// gradeText is a final score, or else why there is none.
func gradeText(g result.Graded) string {
	if g.FinalScore == nil {
		return cmp.Or(statusWords(g.Status), "none")
	}
	return points(*g.FinalScore)
}

func totalText(row result.Row) string {
	total, _, status := row.Total()
	if status != result.Judged {
		return statusWords(status)
	}
	return points(total)
}

func gradeCell(g *result.Graded) cell {
	if g.FinalScore == nil || g.Status != result.Judged {
		return cell{gradeText(*g), map[bool]style{true: faint, false: yellow}[g.Status == result.Missing]}
	}
	return cell{fmt.Sprintf("%s %3s", g.Verdict, gradeText(*g)), verdictStyle(g.Verdict)}
}

// Grading prints a class's table, or a dry run's matching, and what needs attention.
func (t *Terminal) Grading(g *result.Grading) {
	t.Heading(g.Class.Course, sandbox.Level(g.Sandbox))
	for _, source := range g.Sources {
		t.prose(plain, "%s", text.SafeLine(source))
	}
	t.line("")
	if g.Matches != nil {
		t.matches(g.Matches)
	} else {
		t.grades(g.Class)
	}
	if workers := g.Class.Workers(); workers != nil && g.Shard == "" {
		t.prose(plain, "Judged by %s", text.SafeLine(text.List(workers)))
	}
	for _, warning := range g.Class.Warnings {
		t.prose(yellow, "%s", text.SafeLine(warning))
	}
	t.mistakes(g.Class.Mistakes)
	for i, a := range g.Class.Attention {
		if i == 0 {
			t.prose(bold, "Needs attention, each with a line for the assignment file")
		}
		t.prose(yellow, "%s", text.SafeLine(strings.TrimPrefix(a.Student+": "+a.File+": "+a.Reason, ": ")))
		// It is not wrapped, so that it can be copied.
		t.line("  " + a.Key + ":\n    " + text.SafeLine(a.Settle))
	}
	for i, c := range g.Changes {
		if i == 0 {
			t.prose(bold, "Changed by this regrade")
		}
		t.prose(plain, "%s, %s: %s -> %s", text.SafeLine(c.After.Student), c.After.Problem, gradeText(*c.Before), gradeText(*c.After))
	}
	if g.History != "" {
		t.prose(plain, "%s changed; the earlier reports are in %s", text.Count(len(g.Changes), "score"), g.History)
	}
	if g.Gradebook != "" {
		t.prose(plain, "Upload %s/%s to the LMS", g.Out, g.Gradebook)
	}
	if g.Matches == nil && g.Shard != "" {
		t.prose(plain, "This is shard %s. For the reports, give %s and the other shards' folders to gavel merge", g.Shard, g.Out)
	} else if g.Matches == nil {
		t.prose(plain, "Open %s/index.html for the report", g.Out)
	}
}

// mistakes prints the most common ones. index.html has them all.
func (t *Terminal) mistakes(mistakes []result.Mistake) {
	for _, m := range mistakes[:min(len(mistakes), 5)] {
		t.prose(bold, "%s: the smallest failing input of %s (%s):", m.Problem, text.Count(len(m.Students), "student"), text.SafeLine(text.List(m.Students)))
		t.quoteAll(m.Input, "Expected:", m.Expected)
		t.line("")
	}
}

func (t *Terminal) matches(matches []result.Match) {
	var rows [][]cell
	for _, m := range matches {
		for _, file := range append(m.Files, "(nothing)")[:max(1, len(m.Files))] {
			rows = append(rows, []cell{{text: m.Student}, {text: m.Name}, {text: m.Problem}, {text: file}})
		}
	}
	t.table([]column{{title: "Student", most: 16}, {title: "Name", most: 12}, {title: "Problem", most: 12}, {title: "File", most: 34, path: true}}, rows)
	t.line("")
}

// grades takes as many tables as the problems need.
func (t *Terminal) grades(class *result.Class) {
	const perTable = 3
	for first := 0; first < len(class.Problems); first += perTable {
		last := min(first+perTable, len(class.Problems))
		columns := []column{{title: "Student", most: 16}, {title: "Name", most: 12}}
		for _, id := range class.Problems[first:last] {
			columns = append(columns, column{title: shorten(text.SafeLine(id), 12, false), number: true})
		}
		var rows [][]cell
		for _, row := range class.Rows() {
			cells := []cell{{text: row[0].Student}, {text: row[0].Name}}
			for i := range row[first:last] {
				cells = append(cells, gradeCell(&row[first+i]))
			}
			rows = append(rows, append(cells, cell{text: totalText(row)}))
		}
		t.table(append(columns, column{title: "Total", number: true}), rows)
		t.line("")
	}
}

// Appeal prints one student's stored results beside fresh ones.
func (t *Terminal) Appeal(g *result.Grading) {
	t.Heading(g.Class.Course, sandbox.Level(g.Sandbox))
	for _, c := range g.Changes {
		before := map[string]result.Case{}
		for _, old := range c.Before.Cases {
			before[old.Name] = old
		}
		var rows [][]cell
		for _, now := range c.After.Cases {
			old := before[now.Name]
			rows = append(rows, []cell{{text: now.Name}, verdictCell(old.Verdict), timeCell(old.CPU), verdictCell(now.Verdict), timeCell(now.CPU), {text: reason(now)}})
		}
		if t.line(""); rows != nil {
			t.table([]column{
				{title: "Case", most: 18, path: true}, {title: "Before"}, {title: "Time", number: true}, {title: "Now"}, {title: "Time", number: true}, {title: "Reason", most: 24},
			}, rows)
		}
		t.prose(bold, "%s, %s: %s before, and %s now (%s)", text.SafeLine(c.After.Student), c.After.Problem, gradeText(*c.Before), gradeText(*c.After), c.After.Message)
	}
	t.prose(plain, "The stored grades are unchanged.")
}
