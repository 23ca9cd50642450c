package report

import (
	"io"
	"path/filepath"
	"strings"

	"gavel/internal/report/result"
)

// markTitles head a sheet of marks. gavel does not read Name.
var markTitles = []string{"Student", "Item", "Points", "Comment", "Problem", "File", "Line", "Source", "Name", "Stamp"}

// A BlankRow is one mark that is yet to be given.
type BlankRow struct {
	Student string
	Name    string
	Item    string
	Source  result.SourceVersion
}

// BlankSheet writes a sheet of marks to start from, in the format that its file's name asks for.
func BlankSheet(file string, blanks []BlankRow) func(io.Writer) error {
	rows := [][]any{nil}
	for _, title := range markTitles {
		rows[0] = append(rows[0], title)
	}
	for _, blank := range blanks {
		rows = append(rows, []any{blank.Student, blank.Item, "", "", "", "", "", string(blank.Source), blank.Name, ""})
	}
	return func(w io.Writer) error {
		if strings.EqualFold(filepath.Ext(file), ".xlsx") {
			return writeWorkbook(w, rows)
		}
		return writeCSV(w, rows)
	}
}
