package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

type indexPage struct {
	*result.Class
	Heading heading
	Items   []shownItem
	// Block would settle all that needs attention.
	Block      string
	Notices    [][]studentLink
	Changed    []shownChange
	Widened    []string
	Spread     []bar
	Hardest    []bar
	Common     []shownMistake
	Columns    []gradeColumn
	Students   []gradeLine
	FileGroups []shownFileGroup
}

// A shownItem is something that needs attention, with what to do about it.
type shownItem struct {
	result.Attention
	Owner studentLink
	About string
	Why   []studentLink
	ToDo  string
	Lines string
	// Shown is the start of the file in question, and Download is where the file is.
	Shown    string
	Download string
	// The rest is for a dispute.
	InputTitle string
	Answers    result.Difference
	Agreeing   []studentLink
}

type shownMistake struct {
	result.Mistake
	Links   []studentLink
	Marking string
}

type shownFileGroup struct {
	*fileGroup
	Owner studentLink
}

// A gradeColumn heads a problem's or an item's scores.
type gradeColumn struct {
	Title   string
	Most    result.Points
	Marking string
}

type gradeLine struct {
	Owner studentLink
	Cells []gradeBox
}

// A gradeBox is one score in the class's table.
type gradeBox struct {
	Target  string
	Verdict result.Verdict
	Status  result.Status
	Text    string
	// Notes say why the score is not simply the verdict's.
	Notes []string
}

// IndexSources are what the class's page needs besides the results.
type IndexSources struct {
	// PageNames holds each student's file name.
	PageNames []string
	// Program gives the source that was judged for a student and a problem, or any problem. It may be "".
	Program func(student, problem string) string
}

// Index writes the class's page.
func (s *Site) Index(w io.Writer, from IndexSources) error {
	class := s.class
	links := newLinker(class, from.PageNames)
	page := indexPage{
		Class:   class,
		Heading: s.heading(),
		Items:   showItems(class, links, from.Program),
		Block:   strings.Join(result.SettlingBlock(class.Attention), "\n"),
		Changed: showChanges(class.Changes, links),
		Widened: widenedInClass(class),
		Spread:  scoreSpread(class, links),
		Hardest: hardestCases(class, links),
	}
	for _, warning := range class.Warnings {
		page.Notices = append(page.Notices, links.within(warning, ""))
	}
	for _, m := range class.Mistakes {
		page.Common = append(page.Common, shownMistake{
			Mistake: m,
			Links:   links.allToProblem(m.Students, m.Problem),
			Marking: toMarking(m.Students[0], m.Problem),
		})
	}
	for _, record := range class.Records() {
		if page.Columns == nil {
			page.Columns = gradeColumns(record)
		}
		page.Students = append(page.Students, newGradeLine(record, links))
	}
	for _, group := range groupFiles(class.Files) {
		page.FileGroups = append(page.FileGroups, shownFileGroup{fileGroup: group, Owner: links.toProblem(group.Student, group.Problem)})
	}
	return s.forStaff.ExecuteTemplate(w, "index", page)
}

// whatToDo says, for each key of the assignment file, what a person decides by writing a line under it.
var whatToDo = map[string]string{
	"files":           "Look at the file. Say whose it is and which problem it is for, or that it is to be ignored",
	"ignore":          "Look at the file. If no file like it is part of a program, have them all ignored",
	"aliases":         "Find the student on the roster, and give the number",
	"groups":          "List the members of the group",
	"overrides":       "Mend the cause and grade again, or look at the work and set its score",
	"reviewed":        "Look at the work. If its score may stand, say that you have seen it",
	"allowed":         "Look at the source. If it may pass, allow it",
	"handed_in":       "Find out when the work came, and give that time",
	"dropped":         "If the student is still in the class, put the roster or the group back. If not, say so",
	result.DisputeKey: "Work the input out by hand. Mend the solver, or write void to leave the case out, or confirmed",
	"marks_stand":     "Look at the new source, and mark it again. If the old marks hold for it, say so",

	result.MarksChangedKey: "Put the newer sheet back, or choose in the marking page. If the sheet is right, say so",
}

func showItems(class *result.Class, links linker, program func(student, problem string) string) (items []shownItem) {
	downloads := map[string]string{}
	for _, file := range class.Files {
		downloads[file.Path] = file.Source
	}
	for _, a := range class.Attention {
		nameless := a
		nameless.Student = ""
		item := shownItem{
			Attention: a,
			Owner:     links.toProblem(a.Student, a.Problem),
			About:     subject(nameless),
			Why:       links.within(a.Reason, a.Problem),
			ToDo:      whatToDo[a.Key],
			Lines:     strings.Join(result.SettlingBlock([]result.Attention{a}), "\n"),
			Shown:     a.Excerpt,
			Download:  downloads[a.File],
		}
		if item.Shown == "" && (a.Problem != "" || a.Key == "marks_stand") {
			item.Shown = program(a.Student, a.Problem)
		}
		if d := a.Dispute; d != nil {
			item.InputTitle = inputTitle(*d)
			item.Answers.Expected = orNothing(d.KeyAnswer, d.ClassAnswer)
			item.Answers.Actual = orNothing(d.ClassAnswer, d.KeyAnswer)
			item.Agreeing = links.allToProblem(d.Students, a.Problem)
		}
		items = append(items, item)
	}
	return items
}

// gradeColumns takes any student's record, since all have the same parts.
func gradeColumns(record result.Record) (columns []gradeColumn) {
	for _, g := range record.Results {
		columns = append(columns, gradeColumn{Title: g.Problem, Most: g.MaxScore, Marking: toMarking("", g.Problem)})
	}
	for _, mark := range record.Marks {
		columns = append(columns, gradeColumn{Title: mark.Item, Most: mark.MaxPoints})
	}
	if record.Marks != nil {
		columns = slices.Insert(columns, len(record.Results), gradeColumn{Title: "Judged", Most: judgedTotal(record).Most})
	}
	return append(columns, gradeColumn{Title: "Total", Most: record.Total().Most})
}

// judgedTotal leaves the marks out, so that a class can be sorted before it is marked.
func judgedTotal(record result.Record) result.Sum {
	return result.Record{Results: record.Results}.Total()
}

func newGradeLine(record result.Record, links linker) gradeLine {
	line := gradeLine{Owner: links.to(record.Student, "")}
	for _, g := range record.Results {
		box := gradeBox{
			Target: links.toProblem(g.Student, g.Problem).Target,
			Status: g.FinalStatus(),
			Text:   gradeText(g),
			Notes:  scoreNotes(g),
		}
		if g.Verdict != result.Skipped {
			box.Verdict = g.Verdict
		}
		line.Cells = append(line.Cells, box)
	}
	if judged := judgedTotal(record); record.Marks != nil {
		line.Cells = append(line.Cells, gradeBox{Target: line.Owner.Target, Status: judged.Status, Text: sumText(judged)})
	}
	for _, mark := range record.Marks {
		box := gradeBox{Target: toMarking(mark.Student, mark.Problem), Status: mark.Status(), Text: markText(mark)}
		if mark.Outdated {
			box.Notes = []string{"source replaced"}
		}
		line.Cells = append(line.Cells, box)
	}
	total := record.Total()
	line.Cells = append(line.Cells, gradeBox{Target: line.Owner.Target, Status: total.Status, Text: sumText(total)})
	return line
}

// scoreNotes name, in a few words each, all that a score alone would hide.
func scoreNotes(g result.Graded) (notes []string) {
	if g.Penalty > 0 {
		notes = append(notes, "late −"+points(g.Penalty))
	}
	if slices.ContainsFunc(g.Steps, func(step result.Step) bool { return step.Kind == result.StepFloor }) {
		notes = append(notes, "kept")
	}
	if g.Overridden {
		notes = append(notes, "override")
	}
	if g.CloseCall {
		notes = append(notes, "close call")
	}
	if skipped := g.Count(result.Is(result.Skipped)); skipped > 0 && g.Verdict != result.CompileError {
		notes = append(notes, fmt.Sprint(text.Count(skipped, "case"), " skipped"))
	}
	return notes
}
