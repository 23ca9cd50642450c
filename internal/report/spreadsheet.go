package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"gavel/internal/result"
	"gavel/internal/text"
)

// gradeRows holds strings and float64s. Missing and not judged are words, and zero is a number.
func gradeRows(class *result.Class) [][]any {
	titles := []any{"Student", "Name"}
	for _, id := range class.Problems {
		titles = append(titles, id+" verdict", id+" score", id+" penalty", id+" final")
	}
	titles = append(titles, "Total", "Remarks")
	rows := [][]any{titles}
	for _, row := range class.Rows() {
		rows = append(rows, gradeRow(row))
	}
	return rows
}

func gradeRow(row result.Row) []any {
	cells := []any{text.SafeLine(row[0].Student), text.SafeLine(row[0].Name)}
	var remarks []string
	for _, g := range row {
		verdict := string(g.Verdict)
		if g.Verdict == result.Skipped {
			verdict = ""
		}
		cells = append(cells,
			verdict,
			pointsOrStatus(g.Score, g.Status),
			hundredths(g.Penalty),
			pointsOrStatus(g.FinalScore, g.Status),
		)
		if g.Remark != "" {
			remarks = append(remarks, g.Problem+": "+text.SafeLine(g.Remark))
		}
	}
	return append(cells, totalOrStatus(row), strings.Join(remarks, "; "))
}

func pointsOrStatus(p *result.Points, status result.Status) any {
	if p == nil {
		return statusWords(status)
	}
	return hundredths(*p)
}

func totalOrStatus(row result.Row) any {
	total, _, status := row.Total()
	if status != result.Judged {
		return statusWords(status)
	}
	return hundredths(total)
}

const byteOrderMark = "\uFEFF"

var (
	formulaStart = regexp.MustCompile(`^\s*[=+\-@]`)
	// fragileDigits matches the digits that Excel would change by reading them as a number.
	fragileDigits = regexp.MustCompile(`^(0\d+|\d{12,})$`)
)

// CSV writes the digest's table for Excel, with a byte-order mark so that Hangul shows.
func (d *Digest) CSV(w io.Writer) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range d.rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = csvCell(value)
		}
		_ = out.Write(cells) // Error reports it.
	}
	out.Flush()
	return out.Error()
}

// csvCell puts an apostrophe before any text that would run as a formula or lose digits.
func csvCell(value any) string {
	s := text.SafeLine(fmt.Sprint(value))
	if formulaStart.MatchString(s) || fragileDigits.MatchString(s) {
		return "'" + s
	}
	return s
}

// GradesXLSX writes the grades as a workbook, in which text is typed as text.
func GradesXLSX(w io.Writer, class *result.Class) error {
	const columnWidth = 16
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	rows := gradeRows(class)
	frozenTitles := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	err = errors.Join(sheet.SetColWidth(1, len(rows[0]), columnWidth), sheet.SetPanes(frozenTitles))
	for i, row := range rows {
		firstCell := fmt.Sprint("A", i+1)
		err = errors.Join(err, sheet.SetRow(firstCell, row))
	}
	return errors.Join(err, sheet.Flush(), book.Write(w), book.Close())
}
