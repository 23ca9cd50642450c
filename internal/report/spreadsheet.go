package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// gradeRows holds strings and float64s. Missing and not judged are words, and zero is a number.
func gradeRows(class *result.Class) [][]any {
	titles := []any{"Student", "Name"}
	for _, id := range class.Problems {
		titles = append(titles, id+" verdict", id+" score", id+" penalty", id+" final")
	}
	for _, item := range class.Rubric {
		titles = append(titles, text.SafeLine(item.Name)+" mark")
	}
	titles = append(titles, "Total", "Remarks")
	hasComments := class.Rubric != nil || class.Comments != nil
	if hasComments {
		titles = append(titles, "Comments")
	}
	rows := [][]any{titles}
	for _, record := range class.Records() {
		row := gradeRow(record)
		if hasComments {
			row = append(row, commentsText(record))
		}
		rows = append(rows, row)
	}
	return rows
}

func gradeRow(record result.Record) []any {
	cells := []any{text.SafeLine(record.Student), text.SafeLine(record.Name)}
	var remarks []string
	for _, g := range record.Results {
		verdict := string(g.Verdict)
		if g.Verdict == result.Skipped {
			verdict = ""
		}
		cells = append(cells,
			verdict,
			pointsOrStatus(g.Score, g.Status),
			hundredths(g.Penalty),
			pointsOrStatus(g.FinalScore, g.FinalStatus()),
		)
		if g.Remark != "" {
			remarks = append(remarks, g.Problem+": "+text.SafeLine(g.Remark))
		}
	}
	for _, mark := range record.Marks {
		if mark.Outdated {
			mark.Points = nil
			remarks = append(remarks, text.SafeLine(mark.Item)+": the source has changed since it was marked")
		}
		cells = append(cells, pointsOrStatus(mark.Points, mark.Status()))
	}
	return append(cells, sumOrStatus(record.Total()), strings.Join(remarks, "; "))
}

// commentsText joins all that people have said of a student's current work, each with its place.
func commentsText(record result.Record) string {
	var said []string
	for _, mark := range record.Marks {
		if mark.Comment != "" && !mark.Outdated {
			said = append(said, mark.Item+": "+mark.Comment)
		}
	}
	for _, comment := range record.Comments {
		place := strings.TrimSpace(comment.Problem + " " + comment.File)
		if comment.Line > 0 {
			place += fmt.Sprint(":", comment.Line)
		}
		if !comment.Outdated {
			said = append(said, strings.TrimPrefix(place+": ", ": ")+comment.Text)
		}
	}
	// A cell of a workbook holds 32,767 characters.
	const longest = 30_000
	return text.Clip(text.SafeLine(strings.ReplaceAll(strings.Join(said, "; "), "\n", " ")), longest)
}

func pointsOrStatus(p *result.Points, status result.Status) any {
	if p == nil {
		return statusWords(status)
	}
	return hundredths(*p)
}

func sumOrStatus(sum result.Sum) any {
	if sum.Status != result.Judged {
		return statusWords(sum.Status)
	}
	return hundredths(sum.Points)
}

const byteOrderMark = "\uFEFF"

var (
	formulaStart = regexp.MustCompile(`^\s*[=+\-@]`)
	// fragileDigits matches the digits that Excel would change by reading them as a number.
	fragileDigits = regexp.MustCompile(`^(0\d+|\d{12,})$`)
)

// CSV writes the digest's table.
func (d *Digest) CSV(w io.Writer) error { return writeCSV(w, d.rows) }

// writeCSV writes for Excel, with a byte-order mark so that Hangul shows.
func writeCSV(w io.Writer, rows [][]any) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range rows {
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

// GradesXLSX writes the grades as a workbook.
func GradesXLSX(w io.Writer, class *result.Class) error { return writeWorkbook(w, gradeRows(class)) }

// writeWorkbook types text as text, so that none of it runs as a formula.
func writeWorkbook(w io.Writer, rows [][]any) error {
	const columnWidth = 16
	book := excelize.NewFile()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	frozenTitles := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	err = errors.Join(sheet.SetColWidth(1, len(rows[0]), columnWidth), sheet.SetPanes(frozenTitles))
	for i, row := range rows {
		firstCell := fmt.Sprint("A", i+1)
		err = errors.Join(err, sheet.SetRow(firstCell, row))
	}
	return errors.Join(err, sheet.Flush(), book.Write(w), book.Close())
}
