package report

import (
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// Appeal prints one student's stored results beside fresh ones.
func (t *Terminal) Appeal(g *result.Grading) {
	t.Heading(g.Class.Course, g.Sandbox)
	for _, appeal := range g.Appeals {
		before, now := appeal.Stored, appeal.Fresh
		t.line("")
		t.casesSideBySide(before.Cases, now.Cases)
		t.prose(bold, "%s, %s: %s before, and %s now (%s)",
			text.SafeLine(now.Student), now.Problem, gradeText(before), gradeText(now), now.Message)
		if steps := spellSteps(now).English; steps != "" {
			t.prose(plain, "Steps: %s", text.SafeLine(steps))
		}
	}
	t.prose(plain, "The stored grades are unchanged.")
}

func (t *Terminal) casesSideBySide(stored, fresh []result.Case) {
	if len(fresh) == 0 {
		return
	}
	storedByName := map[string]result.Case{}
	for _, c := range stored {
		storedByName[c.Name] = c
	}
	columns := []column{
		{title: "Case", most: 18, path: true},
		{title: "Before"},
		{title: "Time", number: true},
		{title: "Now"},
		{title: "Time", number: true},
		{title: "Reason", most: 24},
	}
	var rows [][]cell
	for _, now := range fresh {
		before := storedByName[now.Name]
		rows = append(rows, []cell{
			{text: now.Name},
			verdictCell(before.Verdict),
			timeCell(before.CPU),
			verdictCell(now.Verdict),
			timeCell(now.CPU),
			{text: reason(now)},
		})
	}
	t.table(columns, rows)
}
