package classroom

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"gavel/internal/fault"
	"gavel/internal/text"
	"gavel/internal/unit"
)

const maxSheet = 64 * unit.MiB

// A sheet is a CSV or xlsx file, cell for cell.
type sheet struct {
	file  string
	rows  [][]string
	lines []int
	comma rune
	// header is the index of the row of column names.
	header int
}

// A cellForm says how a workbook's cells are read. A student number's leading zeros may be
// only shown, and a date is shown in a form that hides which part is the month.
type cellForm bool

const (
	asShown  cellForm = false
	asStored cellForm = true
)

// readSheet takes as the header the first row that has a column which isKey knows.
func readSheet(file string, form cellForm, isKey func(title string) bool) (*sheet, error) {
	if info, err := os.Stat(file); err != nil || unit.Bytes(info.Size()) > maxSheet {
		return nil, fault.In(file).Errorf("there is no such file, or it is larger than %s; check the path", maxSheet)
	}
	data, err := os.ReadFile(file)
	s := &sheet{file: file, comma: ','}
	switch {
	case err != nil:
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = s.readWorkbook(data, form)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		err = errors.New("it is an old .xls file, or has a password; save it as .xlsx or CSV")
	default:
		err = s.readCSV(text.Decode(data))
	}
	if err != nil {
		return nil, fault.In(file).Errorf("%w", err)
	}
	s.header = slices.IndexFunc(s.rows, func(row []string) bool {
		return slices.ContainsFunc(row, func(title string) bool { return isKey(fold(title)) })
	})
	return s, nil
}

func (s *sheet) readWorkbook(data []byte, form cellForm) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: int64(4 * maxSheet)})
	if err != nil {
		return err
	}
	s.rows, err = book.GetRows(book.GetSheetName(book.GetActiveSheetIndex()), excelize.Options{RawCellValue: form == asStored})
	for i := range s.rows {
		s.lines = append(s.lines, i+1)
	}
	return errors.Join(err, book.Close())
}

// readCSV takes the separator that gives the most rows of one width.
func (s *sheet) readCSV(data []byte) error {
	best := -1
	for _, comma := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(data))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = comma, -1, true
		trial, widths, score := sheet{file: s.file, comma: comma}, map[int]int{}, 0
		for {
			row, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
			line, _ := reader.FieldPos(0)
			trial.rows, trial.lines = append(trial.rows, row), append(trial.lines, line)
			if widths[len(row)]++; len(row) > 1 {
				score = max(score, 100*widths[len(row)]+min(len(row), 99))
			}
		}
		if score > best {
			*s, best = trial, score
		}
	}
	return nil
}

// fold keeps only the letters and digits of a name, in lower case.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(s))
}

// column finds the first of titles that the header has, or -1.
func (s *sheet) column(titles ...string) int {
	for _, title := range titles {
		if i := slices.IndexFunc(s.rows[s.header], func(have string) bool { return fold(have) == title }); i >= 0 {
			return i
		}
	}
	return -1
}

// cell is a cell's text without the marks that keep a spreadsheet from taking it for a number.
func (s *sheet) cell(row, column int) string {
	if column < 0 || column >= len(s.rows[row]) {
		return ""
	}
	cell := strings.TrimSpace(norm.NFC.String(strings.ReplaceAll(s.rows[row][column], "\u00a0", " ")))
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		cell = strings.TrimSuffix(inner, `"`)
	}
	return strings.Trim(strings.TrimPrefix(cell, "'"), `"`)
}

// body lists the rows below the header that hold something, and are not the header again.
func (s *sheet) body() (rows []int) {
	for i := s.header + 1; i < len(s.rows); i++ {
		if all := fold(strings.Join(s.rows[i], "")); all != "" && all != fold(strings.Join(s.rows[s.header], "")) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (s *sheet) at(row int) fault.Position { return fault.Position{File: s.file, Line: s.lines[row]} }
