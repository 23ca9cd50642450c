package classroom

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Gradebook is the column of an LMS's export that the grades go into.
type Gradebook struct {
	LMS     LMS
	roster  *Roster
	column  int
	maximum maximum
	// kept lists the columns to write back, or is nil for all.
	kept []int
}

// NotWritable says why a file that looks like a gradebook cannot be filled in. It still serves as a roster.
type NotWritable struct{ Reason string }

func (e *NotWritable) Error() string { return e.Reason }

// otherGradebooks are known by a title, and gavel does not write them.
var otherGradebooks = []struct {
	title  *regexp.Regexp
	reason string
}{
	{
		title: regexp.MustCompile(`\[.*\] ?\|\d+$`),
		reason: "it looks like Blackboard's Grade Center, which gavel does not fill in; " +
			"copy the totals from grades.xlsx",
	},
	{
		title:  regexp.MustCompile(`(?i)^end-of-line indicator$|<.*MaxPoints`),
		reason: "it looks like Brightspace's grades, which gavel does not fill in; copy the totals from grades.xlsx",
	},
	{
		title:  regexp.MustCompile(`(?i)^maximum grade$`),
		reason: "it looks like Moodle's grading worksheet with its columns or rows changed; download it again",
	},
	{
		title: regexp.MustCompile(`(?i)^course total|^last downloaded from this course$`),
		reason: "it looks like an export of Moodle's whole gradebook, which gavel does not fill in; " +
			"give the assignment's own grading worksheet",
	},
}

// Gradebook finds the column named, or the only one there is. It returns nil for a plain list of students.
// The error may be a *NotWritable.
func (r *Roster) Gradebook(name string) (book *Gradebook, err error) {
	switch {
	case r.moodle != nil:
		book, err = r.moodle.gradebook(r.Rows[0].index)
	case r.canvas != nil:
		book, err = r.canvas.gradebook(name)
	default:
		return nil, r.explainNoGradebook(name)
	}
	if err != nil {
		return nil, err
	}
	book.roster = r
	return book, nil
}

func (r *Roster) explainNoGradebook(name string) error {
	s := r.sheet
	for _, other := range otherGradebooks {
		if slices.ContainsFunc(s.rows[s.header], other.title.MatchString) {
			return &NotWritable{Reason: other.reason}
		}
	}
	if name != "" {
		return s.errorf(s.header, "a column is named, but this is not Canvas's export, which has a Points Possible row")
	}
	return nil
}

// A maximum is a column's full score, and how the sheet spells numbers.
type maximum struct {
	value        float64
	decimalComma bool
}

func parseMaximum(spelt string) (m maximum) {
	m.decimalComma = strings.LastIndex(spelt, ",") > strings.LastIndex(spelt, ".")
	if m.decimalComma {
		spelt = strings.NewReplacer(".", "", ",", ".").Replace(spelt)
	}
	m.value, _ = strconv.ParseFloat(strings.ReplaceAll(spelt, ",", ""), 64)
	return m
}

// spell gives a share of the maximum, to two decimals.
func (m maximum) spell(share float64) string {
	spelt := strconv.FormatFloat(math.Round(share*m.value*100)/100, 'f', 2, 64)
	if m.decimalComma {
		return strings.Replace(spelt, ".", ",", 1)
	}
	return spelt
}

// Write writes the export again, with each share of the full score filled in by student number.
// The cell of any other student stays as it was.
func (g *Gradebook) Write(w io.Writer, shares map[string]float64) error {
	s := g.roster.sheet
	numbers, err := g.roster.Numbers(nil)
	if err != nil {
		return err
	}
	rows := slices.Clone(s.rows)
	for i, student := range g.roster.Rows {
		// Canvas marks a student who is excused from the assignment.
		isExcused := strings.EqualFold(s.cell(student.index, g.column), "EX")
		if share, graded := shares[numbers[i]]; graded && !isExcused {
			row := padded(rows[student.index], g.column+1)
			row[g.column] = g.maximum.spell(share)
			rows[student.index] = row
		}
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = s.comma
	for _, row := range rows[s.header:] {
		if err := out.Write(g.keptCells(row)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func (g *Gradebook) keptCells(row []string) (cells []string) {
	row = padded(row, g.roster.sheet.width())
	if g.kept == nil {
		return row
	}
	for _, column := range g.kept {
		cells = append(cells, row[column])
	}
	return cells
}

// padded is a copy of a row with at least some number of cells.
func padded(row []string, width int) []string {
	return slices.Concat(row, make([]string, max(0, width-len(row))))
}
