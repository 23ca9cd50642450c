package report

import (
	"fmt"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A shownSheet is a view of one problem, made ready for a page.
type shownSheet struct {
	result.View
	Anchor string
	// IsForStaff says that the reader may know which machine judged.
	IsForStaff bool
	Files      []shownFile
	Why        []shownPassage
	// Findings are gavel's own notes on lines.
	Findings []lineNote
	// Comments are those on the whole problem, and those whose line the source lacks.
	Comments []lineNote
	// LineComments stand at their lines.
	LineComments []lineNote
	Failed       []shownCase
	Passed       []shownCase
}

type shownCase struct {
	result.ViewedCase
	Anchor string
	// IsOpen says that it is unfolded at first.
	IsOpen bool
}

// HasDetail reports whether there is more to show than a line.
func (c shownCase) HasDetail() bool { return c.Input != "" || detailText(c.Detail) != "" }

// A shownPassage is a sentence with its quotation, or else a pair of outputs or a plot.
type shownPassage struct {
	passage
	Outputs *result.Difference
	Plot    *pagePlot
}

func problemAnchor(place int) string { return fmt.Sprint("problem-", place+1) }

// caseAnchor takes a case's place among those that ran.
func caseAnchor(problem, place int) string {
	return fmt.Sprint(problemAnchor(problem), "-case-", place+1)
}

// showSheet takes the problem's place in the assignment, and the student's comments on any problem.
func showSheet(view result.View, place int, coloured []shownFile, comments []result.Comment) shownSheet {
	sheet := shownSheet{View: view, Anchor: problemAnchor(place), Why: showPassages(view.Explanation)}
	notes := findingsOf(view)
	for _, comment := range comments {
		if comment.Problem == view.Problem && !comment.Outdated {
			notes = append(notes, lineNote{Kind: noteComment, File: comment.File, Line: comment.Line, Text: message.Plain(comment.Text)})
		}
	}
	sheet.Files = pinNotes(coloured, notes, sheet.Anchor)
	for _, note := range notes {
		switch {
		case note.Kind == noteComment && note.Anchor == "":
			sheet.Comments = append(sheet.Comments, note)
		case note.Kind == noteComment:
			sheet.LineComments = append(sheet.LineComments, note)
		case note.Anchor != "":
			sheet.Findings = append(sheet.Findings, note)
		}
	}
	sheet.addCases(place)
	return sheet
}

func (s *shownSheet) addCases(problem int) {
	const openAtFirst = 2
	opened := 0
	for i, viewed := range s.Cases {
		c := shownCase{ViewedCase: viewed, Anchor: caseAnchor(problem, i)}
		if c.Verdict == result.Accepted {
			s.Passed = append(s.Passed, c)
			continue
		}
		if c.HasDetail() && opened < openAtFirst {
			c.IsOpen = true
			opened++
		}
		s.Failed = append(s.Failed, c)
	}
}

// Example is the failed case to show beside any explanation, or nil. That is the first which the reader may look into,
// or else the first that says what it is about. An explanation's own input takes its place.
func (s shownSheet) Example() *shownCase {
	if s.Explanation != nil && s.Explanation.Input != "" {
		return nil
	}
	i := slices.IndexFunc(s.Failed, func(c shownCase) bool { return c.Verdict.Rejects() && !c.Withheld })
	if i < 0 {
		i = slices.IndexFunc(s.Failed, func(c shownCase) bool {
			return c.Verdict.Rejects() && (c.About.English != "" || c.Label.Code == "")
		})
	}
	if i < 0 {
		return nil
	}
	return &s.Failed[i]
}

// NextStep says what to do about a rejection.
func (s shownSheet) NextStep() message.Message { return nextStep(s.View) }

// showPassages sets the expected and the actual output side by side, and draws a plot.
func showPassages(e *result.Explanation) (shown []shownPassage) {
	told := passages(e)
	for i, p := range told {
		followsExpected := i > 0 && told[i-1].role == roleExpected
		switch {
		case p.role == roleActual && followsExpected:
			shown[len(shown)-1].Outputs = &result.Difference{Expected: told[i-1].Quote, Actual: p.Quote}
		case p.role == rolePlot:
			shown = append(shown, shownPassage{passage: p, Plot: newPagePlot(e.Growth)})
		default:
			shown = append(shown, shownPassage{passage: p})
		}
	}
	return shown
}
