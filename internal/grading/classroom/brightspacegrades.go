package classroom

import (
	"regexp"
	"strings"
)

var (
	// brightspacePoints ends the title of a numeric item: " Points Grade <Numeric MaxPoints:10 Weight:5>".
	brightspacePoints = regexp.MustCompile(`(?i) ?Points Grade <Numeric MaxPoints: ?(\d[\d.,]*)(?: .*)?>$`)
	brightspaceTitle  = regexp.MustCompile(`(?i)^end.of.line.indicator$|<.*MaxPoints`)
	// brightspaceKeys are the titles by which Brightspace's importer knows a student.
	brightspaceKeys = strings.Fields("orgdefinedid username")
)

// brightspaceMark stands before each id of an export, so that a spreadsheet keeps its zeros, and at each row's end.
const brightspaceMark = "#"

func isBrightspaceExport(s *sheet) bool { return s.columnsMatching(brightspaceTitle) != nil }

// brightspaceGradebook keeps the keys and one item, since the importer takes no names.
func brightspaceGradebook(s *sheet, name string) (*Gradebook, error) {
	book := &Gradebook{LMS: Brightspace}
	for _, key := range brightspaceKeys {
		if column := s.column(key); column != noColumn {
			book.kept = append(book.kept, column)
		}
	}
	items := s.columnsMatching(brightspacePoints)
	if items == nil || book.kept == nil {
		return nil, &NotWritable{Reason: "it looks like Brightspace's grades, but lacks a key field or a numeric item; " +
			"export it again with both key fields and Points grade"}
	}
	var err error
	if book.column, err = s.chooseColumnIfClear(items, name, brightspacePoints); err != nil {
		return nil, err
	}
	book.kept = append(book.kept, book.column)
	book.maximum = parseMaximum(brightspacePoints.FindStringSubmatch(s.title(book.column))[1])
	if book.maximum.value <= 0 {
		return nil, &NotWritable{Reason: s.title(book.column) + " has no points; set them, and export it again"}
	}
	return book, nil
}

func (g *Gradebook) fillBrightspace(entries []entry) Filled {
	rows := g.gradedRows(entries)
	rows[0] = append(rows[0], "End-of-Line Indicator")
	for i := 1; i < len(rows); i++ {
		rows[i] = append(rows[i], brightspaceMark)
	}
	filled := Filled{Data: formatCSV(rows, ',')}
	if above := g.aboveMaximum(entries); above != nil {
		filled.Warnings = []string{"Brightspace lowers a grade above the maximum of " + plainNumber(g.maximum.value) +
			", unless the item has Can Exceed set: " + strings.Join(above, ", ")}
	}
	return filled
}
