package classroom

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// blackboardColumn ends the title of any column of grades: " [Total Pts: 100 Score] |1344236".
	blackboardColumn = regexp.MustCompile(` ?\[[^\[\]]*\] ?\|\d+$`)
	// blackboardPoints has the maximum and how grades are shown. A calculated column has "up to" before the number.
	blackboardPoints = regexp.MustCompile(`\[[^\[\]:]*: *(\d[\d.,]*) *([^\[\]]*)\] ?\|\d+$`)
	// notPoints are the ways to show a grade in which a number would not be read as points.
	notPoints = strings.Fields("percentage letter text completeincomplete")
	// groupedThousands cannot be a fraction, which Blackboard writes without a last zero.
	groupedThousands = regexp.MustCompile(`^(\d{1,3})[.,](\d\d0)$`)
	formulaStart     = regexp.MustCompile(`^\s*[=+\-@]`)
)

func isBlackboardExport(s *sheet) bool { return s.columnsMatching(blackboardColumn) != nil }

// blackboardGradebook keeps the columns that name the student, which stand before all grades, and one of those.
func blackboardGradebook(s *sheet, name string) (*Gradebook, error) {
	columns := s.columnsMatching(blackboardPoints)
	if columns == nil {
		return nil, &NotWritable{Reason: "it looks like Blackboard's Grade Center, but has no column of points; " +
			"download it again with the assignment's column"}
	}
	column, err := s.chooseColumnIfClear(columns, name, blackboardColumn)
	if err != nil {
		return nil, err
	}
	parts := blackboardPoints.FindStringSubmatch(s.title(column))
	book := &Gradebook{LMS: Blackboard, column: column}
	book.maximum = parseMaximum(groupedThousands.ReplaceAllString(parts[1], "$1$2"))
	if book.maximum.value <= 0 || slices.Contains(notPoints, fold(parts[2])) {
		return nil, &NotWritable{Reason: s.title(column) + " does not hold points; " +
			"in Blackboard give it points possible and show it as Score, and download it again"}
	}
	for identity := range s.columnsMatching(blackboardColumn)[0] {
		book.kept = append(book.kept, identity)
	}
	if username := s.column("username"); username >= len(book.kept) {
		book.kept = append(book.kept, username)
	}
	book.kept = append(book.kept, column)
	return book, nil
}

// fillBlackboard quotes every cell, as Blackboard asks of a file with commas.
func (g *Gradebook) fillBlackboard(entries []entry) Filled {
	data := []byte(byteOrderMark)
	for i, row := range g.gradedRows(entries) {
		for j, cell := range row {
			// Blackboard does not read the names, so an apostrophe there does no harm.
			if i > 0 && formulaStart.MatchString(cell) {
				cell = "'" + cell
			}
			row[j] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		data = append(data, strings.Join(row, ",")+"\n"...)
	}
	return Filled{Data: data}
}
