package classroom

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// maxCells bounds a workbook, with the empty cells before each row's last value counted.
const maxCells = 5_000_000

// readWorkbook reads every sheet, the active one first.
func readWorkbook(data []byte) (sheets []*sheet, err error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: int64(4 * maxSheet)})
	if err != nil {
		return nil, fmt.Errorf("it is not an .xlsx workbook (%w); save it as .xlsx or CSV", err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	active := book.GetSheetName(book.GetActiveSheetIndex())
	others := slices.DeleteFunc(book.GetSheetList(), func(name string) bool { return name == active })
	reader := &workbookReader{book: book}
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		reader.from1904 = *properties.Date1904
	}
	for _, name := range append([]string{active}, others...) {
		s, err := reader.read(name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

type workbookReader struct {
	book *excelize.File
	// from1904 says that the workbook counts its days as Excel for the Mac once did.
	from1904 bool
	cells    int
}

// read goes through a sheet twice at once: for its cells as they are shown, and as they are stored.
func (r *workbookReader) read(name string) (s *sheet, err error) {
	shownRows, err := r.book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, shownRows.Close()) }()
	storedRows, err := r.book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, storedRows.Close()) }()
	s = &sheet{comma: ','}
	for line := 1; shownRows.Next() && storedRows.Next(); line++ {
		shown, shownErr := shownRows.Columns()
		stored, storedErr := storedRows.Columns(excelize.Options{RawCellValue: true})
		if err := errors.Join(shownErr, storedErr); err != nil {
			return nil, err
		}
		r.cells += len(shown)
		if r.cells > maxCells {
			last, _ := excelize.CoordinatesToCellName(len(shown), line)
			return nil, fmt.Errorf("it has more than %d cells, up to %s in the sheet %s; "+
				"delete the columns and rows that are not needed", maxCells, last, name)
		}
		for column := range min(len(shown), len(stored)) {
			shown[column] = r.cellText(shown[column], stored[column])
		}
		if len(shown) > 0 {
			s.rows = append(s.rows, shown)
			s.lines = append(s.lines, line)
		}
	}
	return s, shownRows.Error()
}

// daysTo1904 is the difference between the two ways to count days.
const daysTo1904 = 1462

// cellText spells a number in full, whatever its format, which may round it or hide which part of a date
// is the month. Only leading zeros, which a format may add to a student number, are taken as they are shown.
func (r *workbookReader) cellText(shown, stored string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil || shown == stored && !mangled.MatchString(stored) {
		return shown
	}
	shownNumber, err := strconv.ParseFloat(shown, 64)
	if onlyDigits.MatchString(shown) && shownNumber == number {
		return shown
	}
	isDate := err != nil && !withThousands.MatchString(shown)
	if isDate && r.from1904 {
		number += daysTo1904
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
