package classroom

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/text"
)

// Gradebook is the column of an LMS's export that the grades go into.
type Gradebook struct {
	LMS     LMS
	roster  *Roster
	column  int
	maximum maximum
	// kept lists the columns to write back.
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
	case isBlackboardExport(r.sheet):
		book, err = blackboardGradebook(r.sheet, name)
	case isBrightspaceExport(r.sheet):
		book, err = brightspaceGradebook(r.sheet, name)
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
		if s.columnsMatching(other.title) != nil {
			return &NotWritable{Reason: other.reason}
		}
	}
	if name != "" {
		return s.errorf(s.header, "a column is named, but this is no gradebook of Canvas, Blackboard or Brightspace; "+
			"give the gradebook's own export, or name no column")
	}
	return nil
}

func (s *sheet) columnsMatching(title *regexp.Regexp) (columns []int) {
	for column := range s.width() {
		if title.MatchString(s.title(column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// chooseColumn finds the column that is named, with or without the suffix that the LMS adds, or else the only one.
func (s *sheet) chooseColumn(columns []int, name string, suffix *regexp.Regexp) (int, error) {
	var titles []string
	var chosen []int
	for _, column := range columns {
		title := s.title(column)
		titles = append(titles, title)
		if name == "" || fold(name) == fold(title) || fold(name) == fold(suffix.ReplaceAllString(title, "")) {
			chosen = append(chosen, column)
		}
	}
	if len(chosen) != 1 {
		return noColumn, s.errorf(s.header, "it is not clear which column takes the grades; name one with --column: %s",
			text.List(titles))
	}
	return chosen[0], nil
}

// chooseColumnIfClear is chooseColumn, but lets the sheet serve as a mere roster if no column is named.
func (s *sheet) chooseColumnIfClear(columns []int, name string, suffix *regexp.Regexp) (int, error) {
	column, err := s.chooseColumn(columns, name, suffix)
	if err != nil && name == "" {
		return noColumn, &NotWritable{Reason: err.Error()}
	}
	return column, err
}

// A maximum is a column's full score, and how the sheet spells numbers.
type maximum struct {
	value        float64
	decimalComma bool
}

func parseMaximum(spelt string) maximum {
	value, _ := parseAmount(spelt)
	return maximum{value: value, decimalComma: hasDecimalComma(spelt)}
}

func hasDecimalComma(spelt string) bool {
	return strings.LastIndex(spelt, ",") > strings.LastIndex(spelt, ".")
}

// parseAmount reads a number whose last comma or point is the decimal one.
func parseAmount(spelt string) (value float64, ok bool) {
	if hasDecimalComma(spelt) {
		spelt = strings.NewReplacer(".", "", ",", ".").Replace(spelt)
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(spelt, ",", ""), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, false
	}
	return value, true
}

// spell gives a grade to two decimals.
func (m maximum) spell(grade float64) string {
	spelt := strconv.FormatFloat(grade, 'f', 2, 64)
	if m.decimalComma {
		return strings.Replace(spelt, ".", ",", 1)
	}
	return spelt
}

// Grades are what a gradebook is filled in with.
type Grades struct {
	// Students lists the whole class. Shares has the share of the full score of each student who has a total.
	Students []string
	Shares   map[string]float64
	// Written is that of the last Filled, and Replace lists the grades in Moodle that gavel's are to replace.
	Written Written
	Replace []Replacement
}

// Filled is the file to upload.
type Filled struct {
	Data []byte
	// Warnings name the grades that will not arrive as gavel has them.
	Warnings []string
	// Written is nil unless the gradebook is Moodle's.
	Written Written
}

// An entry is a student's row, with the grade for it.
type entry struct {
	Row
	student  string
	grade    float64
	isGraded bool
}

// Fill makes the file that takes the grades to the LMS.
func (g *Gradebook) Fill(grades Grades) (Filled, error) {
	entries, err := g.entries(grades)
	if err != nil {
		return Filled{}, err
	}
	switch g.LMS {
	case Moodle:
		return g.fillMoodle(entries, grades), nil
	case Blackboard:
		return g.fillBlackboard(entries), nil
	case Brightspace:
		return g.fillBrightspace(entries), nil
	default:
		return g.fillCanvas(entries), nil
	}
}

func (g *Gradebook) entries(grades Grades) (entries []entry, err error) {
	numbers, err := g.roster.numbersLike(grades.Students)
	for i, number := range numbers {
		share, isGraded := grades.Shares[number]
		grade := math.Round(share*g.maximum.value*100) / 100
		entries = append(entries, entry{Row: g.roster.Rows[i], student: number, grade: grade, isGraded: isGraded})
	}
	return entries, err
}

// aboveMaximum lists the students who have a bonus, each with the grade.
func (g *Gradebook) aboveMaximum(entries []entry) (students []string) {
	for _, e := range entries {
		if e.grade > g.maximum.value {
			students = append(students, e.student+" ("+plainNumber(e.grade)+")")
		}
	}
	return students
}

func plainNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// rowWith is a student's row of the export, with the grade in it.
func (g *Gradebook) rowWith(e entry) []string {
	row := padded(g.roster.sheet.rows[e.index], g.column+1)
	row[g.column] = g.maximum.spell(e.grade)
	return row
}

// gradedRows is the row of titles and the rows that get a grade. A row that is left out cannot undo a newer grade.
func (g *Gradebook) gradedRows(entries []entry) [][]string {
	s := g.roster.sheet
	rows := [][]string{s.rows[s.header]}
	for _, e := range entries {
		if e.isGraded {
			rows = append(rows, g.rowWith(e))
		}
	}
	rows = g.keptCells(rows)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.TrimSpace(cell)
		}
	}
	return rows
}

func (g *Gradebook) keptCells(rows [][]string) [][]string {
	kept := make([][]string, len(rows))
	for i, row := range rows {
		row = padded(row, g.roster.sheet.width())
		for _, column := range g.kept {
			kept[i] = append(kept[i], row[column])
		}
	}
	return kept
}

// padded is a copy of a row with at least some number of cells.
func padded(row []string, width int) []string {
	return slices.Concat(row, make([]string, max(0, width-len(row))))
}

// byteOrderMark starts each system's own export, and has a spreadsheet read the file as UTF-8.
const byteOrderMark = "\uFEFF"

func formatCSV(rows [][]string, comma rune) []byte {
	data := bytes.NewBufferString(byteOrderMark)
	out := csv.NewWriter(data)
	if comma != 0 {
		out.Comma = comma
	}
	_ = out.WriteAll(rows) // A buffer takes every write.
	return data.Bytes()
}
