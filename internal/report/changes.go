package report

import (
	"cmp"
	"fmt"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// changes prints every difference from the last grading.
func (t *Terminal) changes(g *result.Grading) {
	changes := g.Class.Changes
	if len(changes) > 0 {
		t.prose(bold, "Changed by this regrade")
	}
	for _, change := range changes {
		t.prose(plain, "%s", text.SafeLine(changeSubject(change)+": "+changeText(change)+" ("+change.Cause+")"))
	}
	if g.History != "" {
		t.prose(plain, "%s; the earlier reports are in %s", countChanges(changes), g.History)
	}
}

// changeSubject says whom and what a change is about.
func changeSubject(c result.Change) string {
	return strings.Trim(c.Student+", "+changedPart(c), ", ")
}

// changedPart is "" for a student who came or went.
func changedPart(c result.Change) string {
	switch c.What {
	case result.TotalChange:
		return "total"
	case result.CommentChange:
		part := "comment"
		if on := strings.TrimSpace(cmp.Or(c.Item, c.Problem) + " " + c.File); on != "" {
			part += " on " + on
		}
		if c.Line != 0 {
			part += fmt.Sprint(" line ", c.Line)
		}
		return part
	default:
		return cmp.Or(c.Item, c.Problem)
	}
}

func changeText(c result.Change) string {
	switch {
	case c.What != result.StudentChange && c.What != result.ProblemChange:
		return changedValue(c.Before, c.BeforeStatus) + " -> " + changedValue(c.After, c.AfterStatus)
	case c.Before == nil:
		return "a new " + string(c.What)
	default:
		return "gone"
	}
}

func changedValue(value any, whyNone result.Status) string {
	const shown = 60
	switch value := value.(type) {
	case result.Points:
		return points(value)
	case string:
		return `"` + text.Clip(strings.Join(strings.Fields(value), " "), shown) + `"`
	default:
		return cmp.Or(statusWords(whyNone), "none")
	}
}

// countChanges counts each kind, as in "2 scores and 1 total changed".
func countChanges(changes []result.Change) string {
	counts := map[result.Subject]int{}
	for _, change := range changes {
		counts[change.What]++
	}
	var others []string
	for _, what := range []result.Subject{
		result.MarkChange, result.CommentChange, result.TotalChange, result.StudentChange, result.ProblemChange,
	} {
		if counts[what] > 0 {
			others = append(others, text.Count(counts[what], string(what)))
		}
	}
	scores := text.Count(counts[result.ScoreChange], "score") + " changed"
	switch {
	case others == nil:
		return scores
	case counts[result.ScoreChange] == 0:
		return text.List(others) + " changed"
	default:
		return scores + ", and " + text.List(others)
	}
}

// A shownChange is a row of the report's table.
type shownChange struct {
	Owner             studentLink
	Part, Text, Cause string
}

func showChanges(changes []result.Change, links linker) (rows []shownChange) {
	for _, c := range changes {
		rows = append(rows, shownChange{
			Owner: links.toProblem(c.Student, c.Problem),
			Part:  changedPart(c),
			Text:  strings.Replace(changeText(c), " -> ", " → ", 1),
			Cause: c.Cause,
		})
	}
	return rows
}
