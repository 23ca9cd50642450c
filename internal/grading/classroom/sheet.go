package classroom

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

const maxSheet = 64 * unit.MiB

// A sheet is a CSV file or one sheet of a workbook, cell for cell.
type sheet struct {
	file string
	rows [][]string
	// lines holds each row's number as an editor or a spreadsheet shows it.
	lines []int
	comma rune
	// header is the index of the row of column titles.
	header int
	// encodingNote says how a file that is not Unicode was read.
	encodingNote string
	// written is the text of a CSV file.
	written []byte
}

// readSheet finds in a file the sheet and the row that have the most titles which isTitle knows.
// If no row has one, the header is the first row that is as wide as the table.
func readSheet(file string, encoding text.Encoding, isTitle func(folded string) bool) (*sheet, error) {
	sheets, err := readSheets(file, encoding)
	if err != nil {
		return nil, fault.In(file).Errorf("%w", err)
	}
	var best *sheet
	bestScore := -1
	for _, s := range sheets {
		s.file = file
		if len(s.rows) == 0 {
			continue
		}
		if score := s.findHeader(isTitle); score > bestScore {
			best = s
			bestScore = score
		}
	}
	if best == nil {
		return nil, fault.In(file).Errorf("it is empty; add a row of titles, and a row for each student")
	}
	return best, nil
}

func readSheets(file string, encoding text.Encoding) ([]*sheet, error) {
	if info, err := os.Stat(file); err != nil || unit.Bytes(info.Size()) > maxSheet {
		return nil, fmt.Errorf("there is no such file, or it is larger than %s; check the path", maxSheet)
	}
	data, err := os.ReadFile(file)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, errors.New("it is an old .xls file, or has a password; save it as .xlsx or CSV")
	}
	decoded, err := encoding.Decode(data)
	if err != nil {
		return nil, err
	}
	s, err := readCSV(decoded)
	if err != nil {
		return nil, err
	}
	s.encodingNote = encoding.Note(data).English
	return []*sheet{s}, nil
}

// readCSV takes the separator that gives the most rows of one width.
func readCSV(data []byte) (best *sheet, err error) {
	for _, comma := range ",;\t|" {
		trial, err := splitCSV(data, comma)
		if err != nil {
			return nil, err
		}
		if best == nil || trial.regularity() > best.regularity() {
			best = trial
		}
	}
	return best, nil
}

func splitCSV(data []byte, comma rune) (*sheet, error) {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = comma
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	s := &sheet{comma: comma, written: data}
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return s, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		s.rows = append(s.rows, row)
		s.lines = append(s.lines, line)
	}
}

// checkQuotes finds a cell of a CSV file that opens with a quotation mark, and does not close as it should.
func (s *sheet) checkQuotes() error {
	reader := csv.NewReader(bytes.NewReader(s.written))
	reader.Comma = cmp.Or(s.comma, ',')
	reader.FieldsPerRecord = -1
	for {
		_, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if broken, is := errors.AsType[*csv.ParseError](err); is && errors.Is(err, csv.ErrQuote) {
			at := fault.Position{File: s.file, Line: broken.StartLine}
			return at.Errorf("a cell starts with a quotation mark and does not end with one; " +
				"put quotation marks around the whole cell, and double those inside it")
		}
	}
}

// regularity grows with the number of rows that have the same several columns, and then with those.
func (s *sheet) regularity() (score int) {
	rowsOfWidth := map[int]int{}
	for _, row := range s.rows {
		rowsOfWidth[len(row)]++
		if len(row) > 1 {
			score = max(score, 100*rowsOfWidth[len(row)]+min(len(row), 99))
		}
	}
	return score
}

// headerDepth is how many rows may stand above the header.
const headerDepth = 100

// findHeader returns a score for the row that it finds, which is 0 if that has no known title.
func (s *sheet) findHeader(isTitle func(string) bool) (bestScore int) {
	top := s.rows[:min(len(s.rows), headerDepth)]
	for i, row := range top {
		if score := headerScore(row, isTitle); score > bestScore {
			s.header = i
			bestScore = score
		}
	}
	if bestScore > 0 {
		return bestScore
	}
	widest := slices.MaxFunc(top, func(a, b []string) int { return countFilled(a) - countFilled(b) })
	s.header = slices.IndexFunc(top, func(row []string) bool { return 2*countFilled(row) > countFilled(widest) })
	s.header = max(s.header, 0)
	return 0
}

var onlyDigits = regexp.MustCompile(`^\d+$`)

// headerScore counts a row's known titles. A label with its value, such as "ID,4711", counts for less.
func headerScore(row []string, isTitle func(string) bool) (score int) {
	// A student's row in Moodle's worksheet may say "No", which is a title too.
	if len(row) > 0 && identifier.MatchString(row[0]) && slices.ContainsFunc(row, timeOrDash.MatchString) {
		return 0
	}
	hasValue := false
	for _, cell := range row {
		title := fold(cell)
		if isTitle(title) {
			score += 2
		}
		hasValue = hasValue || onlyDigits.MatchString(title)
	}
	if hasValue && score > 0 {
		score--
	}
	return score
}

func countFilled(row []string) (filled int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			filled++
		}
	}
	return filled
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

// noColumn stands for a column that a sheet lacks. Its cells are all empty.
const noColumn = -1

func (s *sheet) width() int { return len(s.rows[s.header]) }

func (s *sheet) title(column int) string { return s.cell(s.header, column) }

// column finds the first of titles that the header has.
func (s *sheet) column(titles ...string) int {
	for _, title := range titles {
		isIt := func(have string) bool { return fold(have) == title }
		if column := slices.IndexFunc(s.rows[s.header], isIt); column >= 0 {
			return column
		}
	}
	return noColumn
}

// cell is a cell's text without the marks that keep a spreadsheet from taking it for a number.
func (s *sheet) cell(row, column int) string {
	if column == noColumn || column >= len(s.rows[row]) {
		return ""
	}
	cell := strings.ReplaceAll(s.rows[row][column], "\u00a0", " ")
	cell = strings.TrimSpace(norm.NFC.String(cell))
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		cell = strings.TrimSuffix(inner, `"`)
	}
	return strings.Trim(strings.TrimPrefix(cell, "'"), `"`)
}

var (
	// withZeroDecimals and withThousands are what a spreadsheet makes of an id that it takes for a number.
	withZeroDecimals = regexp.MustCompile(`^(\d+)[.,]0{1,2}$`)
	withThousands    = regexp.MustCompile(`^(\d{1,3}(?:[,. '\x{202f}]\d{3})+)(?:[.,]0{1,2})?$`)
	notDigit         = regexp.MustCompile(`\D`)
	// mangled is what it makes of a long one, whose last digits are lost.
	mangled = regexp.MustCompile(`^\d(?:[.,]\d+)?[eE]\+\d+$`)
)

// id is a cell that holds an id, as that was before a spreadsheet showed it as a number.
func (s *sheet) id(row, column int) string {
	cell := s.cell(row, column)
	if parts := withZeroDecimals.FindStringSubmatch(cell); parts != nil {
		return parts[1]
	}
	if parts := withThousands.FindStringSubmatch(cell); parts != nil {
		return notDigit.ReplaceAllString(parts[1], "")
	}
	return cell
}

// body lists the rows below the header that hold something, and are not the header again.
func (s *sheet) body() (rows []int) {
	header := fold(strings.Join(s.rows[s.header], ""))
	for i := s.header + 1; i < len(s.rows); i++ {
		if all := fold(strings.Join(s.rows[i], "")); all != "" && all != header {
			rows = append(rows, i)
		}
	}
	return rows
}

func (s *sheet) at(row int) fault.Position { return fault.Position{File: s.file, Line: s.lines[row]} }

// errorf reports a mistake in a row. It may be that the file was only read in the wrong encoding.
func (s *sheet) errorf(row int, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if s.encodingNote != "" {
		return s.at(row).Errorf("%w (%s)", err, s.encodingNote)
	}
	return s.at(row).Errorf("%w", err)
}
