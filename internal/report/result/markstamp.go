package result

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
)

// A MarkPlace is what a mark or a comment is about, and so its identity. A mark has only Student and Item.
type MarkPlace struct {
	Student string `json:"student"`
	Item    string `json:"item"`
	Problem string `json:"problem"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// Place leaves out a mark's problem, which the rubric may change.
func (r MarkRow) Place() MarkPlace {
	if r.Item != "" {
		return MarkPlace{Student: r.Student, Item: r.Item}
	}
	return MarkPlace{Student: r.Student, Problem: r.Problem, File: r.File, Line: r.Line}
}

// Place is where the comment belongs.
func (c Comment) Place() MarkPlace {
	return MarkPlace{Student: c.Student, Problem: c.Problem, File: c.File, Line: c.Line}
}

// IsBlank reports a row that says nothing. With a stamp, it removes what it replaces.
func (r MarkRow) IsBlank() bool { return r.Points == nil && r.Comment == "" }

// ID names one version of what is said at a place, by its content and the versions that it replaces.
// Sheets store these names, so the method never changes. idOf in report/pages/marks.js must give the same.
func (r MarkRow) ID() string {
	points := ""
	if r.Points != nil {
		points = strconv.FormatFloat(float64(*r.Points), 'f', -1, 64)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.Join([]string{points, strings.Join(r.Replaces(), " "), r.Comment}, "\n")))
	// The letter keeps a spreadsheet from taking it for a number.
	return fmt.Sprintf("s%08x", hash.Sum32())
}

// Replaces lists the IDs of the versions that the row's author saw, and put this one in place of.
func (r MarkRow) Replaces() []string {
	if len(r.Stamp) == 0 {
		return nil
	}
	return r.Stamp[1:]
}

// IsHandWritten reports a row that was typed or changed outside the marking page.
func (r MarkRow) IsHandWritten() bool { return len(r.Stamp) == 0 || r.Stamp[0] != r.ID() }

// A PlaceHistory is what an output folder remembers of one place.
type PlaceHistory struct {
	MarkPlace
	// Accepted is what the sheets said there when it was last not in question.
	Accepted []MarkVersion `json:"accepted"`
	// Seen has the IDs of all the versions that are known to have been there until then.
	Seen []string `json:"seen"`
	// Questioned says that the sheets have lost what was accepted. Doubted has the IDs that they have had since.
	Questioned bool     `json:"questioned,omitempty"`
	Doubted    []string `json:"doubted,omitempty"`
	// Settled counts the past questions, so that the line which settled one cannot settle the next.
	Settled int `json:"settled,omitempty"`
}

// A MarkVersion is what one row said at a place.
type MarkVersion struct {
	ID      string  `json:"id"`
	Points  *Points `json:"points"`
	Comment string  `json:"comment"`
	// Sheet is a file's name, or "" if that is not known.
	Sheet string `json:"sheet"`
}

// MarksChangedKey is the key of the assignment file under which a person accepts what the sheets say now.
const MarksChangedKey = "marks_changed"

// SettleMarksChange proposes to accept one change to a student's marks and comments.
func SettleMarksChange(student, change string) Settlement {
	entry := listEntry(field("student", student), field("change", change), field("reason", ReasonWord))
	return Settlement{Key: MarksChangedKey, Settle: entry}
}
