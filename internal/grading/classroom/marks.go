package classroom

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

var (
	itemTitles    = strings.Fields("item criterion 항목")
	pointsTitles  = strings.Fields("points mark marks score 점수")
	commentTitles = strings.Fields("comment comments feedback 의견 코멘트")
	marksTitles   = slices.Concat(studentTitles, itemTitles, pointsTitles, commentTitles, problemTitles)
)

// markColumns says where a sheet of marks has each column. All but the first three may be noColumn.
type markColumns struct {
	student, item, points       int
	comment                     int
	problem, file, line, source int
	stamp, name                 int
}

// Marks is what a sheet of marks holds.
type Marks struct {
	Rows []result.MarkRow
	// Unread names the columns that hold something, and that gavel does not read.
	Unread []string
}

// ReadMarks reads a sheet of marks and comments. A row that has neither is left out, unless it has a stamp.
func ReadMarks(file string, encoding text.Encoding) (marks Marks, err error) {
	s, err := readSheet(file, encoding, func(title string) bool { return slices.Contains(marksTitles, title) })
	if err != nil {
		return Marks{}, err
	}
	columns := s.markColumns()
	if slices.Contains([]int{columns.student, columns.item, columns.points}, noColumn) {
		return Marks{}, s.errorf(s.header, "it needs columns titled Student, Item, Points and Comment")
	}
	// Such a cell would take in the rows below it, and show one student the marks of others.
	if err := s.checkQuotes(); err != nil {
		return Marks{}, err
	}
	for _, index := range s.body() {
		row, err := s.markRow(index, columns)
		if err != nil {
			return Marks{}, err
		}
		if !row.IsBlank() || row.Stamp != nil {
			marks.Rows = append(marks.Rows, row)
		}
	}
	marks.Unread = s.unreadColumns(columns)
	return marks, nil
}

func (s *sheet) markColumns() markColumns {
	return markColumns{
		student: s.column(studentTitles...),
		item:    s.column(itemTitles...),
		points:  s.column(pointsTitles...),
		comment: s.column(commentTitles...),
		problem: s.column(problemTitles...),
		file:    s.column("file"),
		line:    s.column("line"),
		source:  s.column("source"),
		stamp:   s.column("stamp"),
		name:    s.column("name", "이름", "성명"),
	}
}

// unreadColumns gives each one's title in quotation marks, or its number if it has none.
func (s *sheet) unreadColumns(c markColumns) (unread []string) {
	known := []int{c.student, c.item, c.points, c.comment, c.problem, c.file, c.line, c.source, c.name}
	body := s.body()
	for column := range s.width() {
		isUnread := func(row int) bool {
			return s.cell(row, column) != "" && (column != c.stamp || s.stamp(row, column) == nil)
		}
		if slices.Contains(known, column) || !slices.ContainsFunc(body, isUnread) {
			continue
		}
		if title := s.title(column); title != "" {
			unread = append(unread, strconv.Quote(title))
		} else {
			unread = append(unread, strconv.Itoa(column+1))
		}
	}
	return unread
}

var spelledStamp = regexp.MustCompile(`^s[0-9a-f]{8}(\s+s[0-9a-f]{8})*$`)

// stamp is nil for a cell that the marking page did not write.
func (s *sheet) stamp(row, column int) []string {
	if cell := strings.ToLower(s.cell(row, column)); spelledStamp.MatchString(cell) {
		return strings.Fields(cell)
	}
	return nil
}

func (s *sheet) markRow(index int, columns markColumns) (row result.MarkRow, err error) {
	if cells := s.rows[index]; len(cells) > s.width() && countFilled(cells[s.width():]) > 0 {
		return row, s.errorf(index, "this row has more cells than there are titles; "+
			"put quotation marks around a comment or a number that holds %q", s.comma)
	}
	row = result.MarkRow{
		Student:      s.id(index, columns.student),
		Item:         s.cell(index, columns.item),
		Comment:      s.prose(index, columns.comment),
		Problem:      s.id(index, columns.problem),
		File:         s.cell(index, columns.file),
		Source:       result.SourceVersion(strings.ToLower(s.cell(index, columns.source))),
		Stamp:        s.stamp(index, columns.stamp),
		At:           s.at(index),
		EncodingNote: s.encodingNote,
	}
	if mangled.MatchString(row.Student) {
		return row, s.errorf(index, "a spreadsheet has shortened this student number to %s; "+
			"type it again, with the column's format set to text", row.Student)
	}
	if spelt := s.cell(index, columns.points); spelt != "" && spelt != "-" {
		parts := spelledPoints.FindStringSubmatch(spelt)
		if parts == nil {
			return row, s.errorf(index, "%q is not a number of points; write one like 7.5, or leave the cell empty", spelt)
		}
		row.Points = parsePoints(parts[1])
		row.OutOf = parsePoints(parts[2])
	}
	if spelt := s.id(index, columns.line); spelt != "" {
		if row.Line, err = strconv.Atoi(spelt); err != nil || row.Line < 1 {
			return row, s.errorf(index, "%q is not the number of a line; correct it, or leave the cell empty", spelt)
		}
	}
	return row, nil
}

const decimal = `(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)`

// spelledPoints matches 7.5, 7,5 and 7.5/10.
var spelledPoints = regexp.MustCompile(`^(-?` + decimal + `)(?: */ *(` + decimal + `))?$`)

// parsePoints takes what spelledPoints has matched, and gives nil for "".
func parsePoints(spelt string) *result.Points {
	points, err := strconv.ParseFloat(strings.Replace(spelt, ",", ".", 1), 64)
	if err != nil {
		return nil
	}
	return new(result.Points(points))
}

// guardedFormula matches text that an apostrophe keeps a spreadsheet from running.
var guardedFormula = regexp.MustCompile(`^'('*\s*[=+\-@])`)

// prose is a cell that holds sentences, whose quotation marks are its own.
func (s *sheet) prose(row, column int) string {
	if column == noColumn || column >= len(s.rows[row]) {
		return ""
	}
	cell := strings.TrimSpace(norm.NFC.String(s.rows[row][column]))
	cell = strings.ReplaceAll(cell, "\r\n", "\n")
	return guardedFormula.ReplaceAllString(cell, "$1")
}
