package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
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
	rows := [][]any{append(titles, "Total", "Remarks")}
	number := func(p *result.Points, otherwise result.Status) any {
		if p == nil {
			return statusWords(otherwise)
		}
		return math.Round(float64(*p)*100) / 100
	}
	for _, row := range class.Rows() {
		cells := []any{text.SafeLine(row[0].Student), text.SafeLine(row[0].Name)}
		var remarks []string
		for _, g := range row {
			verdict := strings.TrimSuffix(string(g.Verdict), string(result.Skipped))
			if cells = append(cells, verdict, number(g.Score, g.Status), number(&g.Penalty, ""), number(g.FinalScore, g.Status)); g.Remark != "" {
				remarks = append(remarks, g.Problem+": "+text.SafeLine(g.Remark))
			}
		}
		total, _, status := row.Total()
		rows = append(rows, append(cells, number(map[bool]*result.Points{true: &total}[status == result.Judged], status), strings.Join(remarks, "; ")))
	}
	return rows
}

var (
	formulaStart = regexp.MustCompile(`^\s*[=+\-@]`)
	// fragile matches the digits that Excel would change by reading them as a number.
	fragile = regexp.MustCompile(`^(0\d+|\d{12,})$`)
)

// CSV writes the digest's table for Excel: with a byte-order mark, so that Hangul
// shows, and an apostrophe before any text that would run as a formula or lose digits.
func (d *Digest) CSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range d.rows {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = text.SafeLine(fmt.Sprint(v)); formulaStart.MatchString(cells[i]) || fragile.MatchString(cells[i]) {
				cells[i] = "'" + cells[i]
			}
		}
		_ = out.Write(cells) // Error reports it.
	}
	out.Flush()
	return out.Error()
}

// GradesXLSX writes the grades as a workbook, in which text is typed as text.
func GradesXLSX(w io.Writer, class *result.Class) error {
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	rows := gradeRows(class)
	err = errors.Join(sheet.SetColWidth(1, len(rows[0]), 16), sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	for i, row := range rows {
		err = errors.Join(err, sheet.SetRow(fmt.Sprint("A", i+1), row))
	}
	return errors.Join(err, sheet.Flush(), book.Write(w), book.Close())
}
