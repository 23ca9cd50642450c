package classroom

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"gavel/internal/base/testenv"
	"gavel/internal/base/text"
)

func saved(t *testing.T, data string) string {
	return filepath.Join(testenv.Write(t, t.TempDir(), map[string]string{"sheet.csv": data}), "sheet.csv")
}

// listed spells each student as "NUMBER NAME".
func listed(t *testing.T, file string, encoding text.Encoding) []string {
	t.Helper()
	r, err := ReadRoster(file, encoding)
	if err != nil {
		t.Fatal(err)
	}
	var students []string
	for i, number := range testenv.Must(r.Numbers(nil)) {
		students = append(students, number+" "+r.Rows[i].Name)
	}
	return students
}

var twoSamples = []string{"20260001 Sample A", "20260002 Sample B"}

func TestRostersAsPeopleSaveThem(t *testing.T) {
	for name, data := range map[string]string{
		"plain": "Student number,Name\n20260001,Sample A\n20260002,Sample B\n",
		"titled": "\uFEFFWeek 3;\r\n\r\nNAME;student_number\r\n" +
			"Sample A;=\"20260001\"\r\n;\r\nSample B; 20260002 \r\n",
		"CP949":             "\xc7\xd0\xb9\xf8\t\xc0\xcc\xb8\xa7\n20260001\tSample A\n20260002\tSample B",
		"rows are numbered": "Number,ID,Name\n1,20260001,Sample A\n2,20260002,Sample B\n",
		"ids as amounts":    "ID,Name\n20260001.0,Sample A\n\"20,260,002.00\",Sample B\n",
		"a label above":     "ID,4711\nID,Name\n20260001,Sample A\n20260002,Sample B\n",
		"names in two":      "Last name,First name,ID\nA,Sample,20260001\nB,Sample,20260002\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := listed(t, saved(t, data), "cp949"); !slices.Equal(got, twoSamples) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestARosterInTheCoursesEncoding(t *testing.T) {
	file := saved(t, "ID,Name\n7,Gr\xf6\xdfe\n")
	if got := listed(t, file, "windows-1252"); got[0] != "7 Größe" {
		t.Errorf("got %q", got)
	}
	if _, err := ReadRoster(file, ""); !errors.Is(err, text.NotUnicode{Line: 2}) {
		t.Errorf("without the setting: %v", err)
	}
}

func TestRostersThatAreRefused(t *testing.T) {
	for data, want := range map[string]string{
		"ID,Name\n2.03E+11,Sample A\n":        ":2: a spreadsheet has shortened",
		"ID,Name\n7,Sample A\n007,Sample B\n": ":3: the number 007 is also on line 2",
		"ID,Name\n7,Sample A\n,Sample B\n":    ":3: Sample B has no student number",
		"Name\nSample A\n":                    ":1: no column is titled",
		"ID,Name\n":                           ":1: no students",
	} {
		r, err := ReadRoster(saved(t, data), "")
		if err == nil {
			_, err = r.Numbers(nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func savedBook(t *testing.T, fill func(book *excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	file := filepath.Join(t.TempDir(), "book.xlsx")
	if err := errors.Join(fill(book), book.SaveAs(file)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestIDsInAWorkbooksFormats(t *testing.T) {
	tests := []struct {
		format string
		id     int64
		want   string
	}{
		{format: "General", id: 202600010001, want: "202600010001"},
		{format: "0.00", id: 20260001, want: "20260001"},
		{format: "#,##0", id: 20260001, want: "20260001"},
		{format: "0.00E+00", id: 202600010001, want: "202600010001"},
		{format: "00000", id: 12, want: "00012"},
	}
	for _, test := range tests {
		t.Run(test.format, func(t *testing.T) {
			file := savedBook(t, func(book *excelize.File) error {
				style := testenv.Must(book.NewStyle(&excelize.Style{CustomNumFmt: &test.format}))
				return errors.Join(
					book.SetSheetRow("Sheet1", "A2", &[]any{"학번", "이름"}),
					book.SetSheetRow("Sheet1", "A4", &[]any{test.id, "Sample A"}),
					book.SetCellStyle("Sheet1", "A4", "A4", style),
				)
			})
			if got := listed(t, file, ""); !slices.Equal(got, []string{test.want + " Sample A"}) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestTheRosterIsFoundAmongSheets(t *testing.T) {
	file := savedBook(t, func(book *excelize.File) error {
		testenv.Must(book.NewSheet("Class"))
		return errors.Join(
			book.SetSheetRow("Sheet1", "A1", &[]any{"ID", "Points"}),
			book.SetSheetRow("Sheet1", "A2", &[]any{2206, 60}),
			book.SetSheetRow("Class", "A1", &[]any{"ID", "Name"}),
			book.SetSheetRow("Class", "A2", &[]any{20260001, "Sample A"}),
			book.SetSheetRow("Class", "A3", &[]any{20260002, "Sample B"}),
		)
	})
	if got := listed(t, file, ""); !slices.Equal(got, twoSamples) {
		t.Errorf("got %q", got)
	}
}

func TestAWorkbookWithValuesFarToTheRightIsRefused(t *testing.T) {
	file := savedBook(t, func(book *excelize.File) error {
		out := testenv.Must(book.NewStreamWriter("Sheet1"))
		for row := range 400 {
			if err := out.SetRow(fmt.Sprint("XFD", row+1), []any{1}); err != nil {
				return err
			}
		}
		return out.Flush()
	})
	if _, err := ReadRoster(file, ""); err == nil || !strings.Contains(err.Error(), "XFD306") {
		t.Errorf("got %v", err)
	}
}

func TestTimesSheets(t *testing.T) {
	want := time.Date(2026, 3, 20, 23, 10, 0, 0, seoul)
	inWorkbook := func(from1904 bool) string {
		return savedBook(t, func(book *excelize.File) error {
			return errors.Join(
				book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
				book.SetSheetRow("Sheet1", "A1", &[]any{"Student", "Time"}),
				book.SetSheetRow("Sheet1", "A2", &[]any{101, time.Date(2026, 3, 20, 23, 10, 0, 0, time.UTC)}),
			)
		})
	}
	for name, file := range map[string]string{
		"plain":                 saved(t, "Student,Time\n101,2026-03-20 23:10\n102,\n"),
		"the date apart":        saved(t, "Number,ID,Date,Time\n1,101.0,2026-03-20,23:10\n"),
		"a workbook":            inWorkbook(false),
		"a workbook from a Mac": inWorkbook(true),
	} {
		rows, err := ReadTimes(file, "", seoul)
		if err != nil || len(rows) != 1 || !slices.Equal(rows[0].Students, []string{"101"}) ||
			!rows[0].Time.Equal(want) {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
}
