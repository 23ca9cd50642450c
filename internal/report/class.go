package report

import (
	"fmt"
	"strings"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

const (
	// problemsPerTable is how many problems' columns fit beside a student's id and name.
	problemsPerTable = 3
	// shownMistakes is how many of the most common mistakes are printed. index.html has them all.
	shownMistakes = 5
)

func statusWords(s result.Status) string { return strings.ReplaceAll(string(s), "_", " ") }

// gradeText is a final score, or else why there is none.
func gradeText(g result.Graded) string {
	if g.FinalScore == nil {
		if g.Status == "" {
			return "none"
		}
		return statusWords(g.FinalStatus())
	}
	return points(*g.FinalScore)
}

// sumText is a sum's points, or else why there are none.
func sumText(sum result.Sum) string {
	if sum.Status != result.Judged {
		return statusWords(sum.Status)
	}
	return points(sum.Points)
}

func markText(mark result.Mark) string {
	if mark.Status() != result.Judged {
		return statusWords(mark.Status())
	}
	return points(*mark.Points)
}

func sumCell(sum result.Sum) cell {
	if sum.Status == result.NotMarked {
		return cell{text: sumText(sum), style: yellow}
	}
	return cell{text: sumText(sum)}
}

func gradeCell(g result.Graded) cell {
	grade := gradeText(g)
	switch {
	case g.Status == result.Missing:
		return cell{text: grade, style: faint}
	case g.Status != result.Judged || g.FinalScore == nil:
		return cell{text: grade, style: yellow}
	}
	return cell{text: fmt.Sprintf("%s %3s", g.Verdict, grade), style: verdictStyle(g.Verdict)}
}

// Grading prints a class's table, or a dry run's matching, and what needs attention.
func (t *Terminal) Grading(g *result.Grading) {
	t.Heading(g.Class.Course, g.Sandbox)
	for _, source := range g.Sources {
		t.prose(plain, "%s", text.SafeLine(source))
	}
	if g.Class.Deadline != nil {
		t.prose(plain, "Deadline: %s", spellDeadline(*g.Class.Deadline))
	}
	t.line("")
	if isDryRun(g) {
		t.matches(g.Matches)
		t.otherFiles(g.Class.Files)
	} else {
		t.grades(g.Class)
	}
	t.widened(widenedInClass(g.Class))
	workers := g.Class.Workers()
	if workers != nil && g.Shard == "" {
		t.prose(plain, "Judged by %s", text.SafeLine(text.List(workers)))
	}
	for _, warning := range g.Class.Warnings {
		t.prose(yellow, "%s", text.SafeLine(warning))
	}
	t.mistakes(g.Class.Mistakes)
	t.attention(g)
	t.changes(g)
	t.nextSteps(g)
}

// spellDeadline leaves no doubt of the day, the half of the day, or the zone.
func spellDeadline(deadline time.Time) string {
	return deadline.Format("Monday 2 January 2006, 15:04:05 (UTC-07:00)")
}

func isDryRun(g *result.Grading) bool { return g.Matches != nil }

func (t *Terminal) matches(matches []result.Match) {
	columns := []column{
		{title: "Student", most: 16},
		{title: "Name", most: 12},
		{title: "Problem", most: 12},
		{title: "File", most: 34, path: true},
	}
	var rows [][]cell
	for _, m := range matches {
		files := m.Files
		if len(files) == 0 {
			files = []string{"(nothing)"}
		}
		for _, file := range files {
			rows = append(rows, []cell{{text: m.Student}, {text: m.Name}, {text: m.Problem}, {text: file}})
		}
	}
	t.table(columns, rows)
	t.line("")
}

// grades takes as many tables as the problems need.
func (t *Terminal) grades(class *result.Class) {
	perTable := problemsPerTable
	if class.Rubric != nil {
		perTable--
	}
	for first := 0; first < len(class.Problems); first += perTable {
		end := min(first+perTable, len(class.Problems))
		t.gradeTable(class, first, end)
		t.line("")
	}
}

// gradeTable shows the problems from first up to end, and the total of all problems.
func (t *Terminal) gradeTable(class *result.Class, first, end int) {
	columns := []column{
		{title: "Student", most: 16},
		{title: "Name", most: 12},
	}
	for _, id := range class.Problems[first:end] {
		columns = append(columns, column{title: clipEnd(text.SafeLine(id), 12), number: true})
	}
	if class.Rubric != nil {
		columns = append(columns, column{title: "Marks", number: true})
	}
	columns = append(columns, column{title: "Total", number: true})
	var rows [][]cell
	for _, record := range class.Records() {
		cells := []cell{{text: record.Student}, {text: record.Name}}
		for _, graded := range record.Results[first:end] {
			cells = append(cells, gradeCell(graded))
		}
		if class.Rubric != nil {
			cells = append(cells, sumCell(record.MarksTotal()))
		}
		cells = append(cells, sumCell(record.Total()))
		rows = append(rows, cells)
	}
	t.table(columns, rows)
}

func (t *Terminal) mistakes(mistakes []result.Mistake) {
	for _, m := range mistakes[:min(len(mistakes), shownMistakes)] {
		count := text.Count(len(m.Students), "student")
		students := text.SafeLine(text.List(m.Students))
		if m.Case != "" {
			t.prose(bold, "%s: the first failed test of %s (%s): %s", m.Problem, count, students, text.SafeLine(m.Case))
			continue
		}
		t.prose(bold, "%s: the smallest failing input of %s (%s):", m.Problem, count, students)
		t.quoteInput(m.Input)
		t.quoteAnswer("Expected:", m.Expected)
		if advice := m.HintAdvice(); advice != "" {
			t.prose(plain, "%s", advice)
		}
		t.line("")
	}
}

func (t *Terminal) nextSteps(g *result.Grading) {
	for _, sheet := range g.BlankSheets {
		t.prose(plain, "Wrote a blank sheet of marks to %s", text.SafeLine(sheet))
	}
	if unmarked := g.Class.Unmarked(); unmarked > 0 {
		t.prose(yellow, "%s still to give; open %s/marking.html, or fill in the sheet", text.Count(unmarked, "mark"), g.Out)
	}
	t.uploadSteps(g)
	if g.CanPublish {
		t.prose(plain, "To see what would be sent to the students, run: %s", text.Command("gavel", "publish", "--out", g.Out))
	}
	if isDryRun(g) {
		return
	}
	if g.Shard != "" {
		t.prose(plain, "This is shard %s. For the reports, give %s and the other shards' folders to gavel merge",
			g.Shard, g.Out)
		return
	}
	t.prose(plain, "Open %s/index.html for the report", g.Out)
}
