package classroom

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"gavel/internal/testenv"
)

func TestParseTime(t *testing.T) {
	zone := testenv.Must(time.LoadLocation("Asia/Seoul"))
	want := time.Date(2026, 3, 21, 22, 0, 0, 0, zone)
	for _, spelt := range []string{
		"2026-03-21 22:00", "2026-03-21-22-00-00", "2026-03-21T13:00:00Z", "2026. 3. 21. 오후 10:00", "Saturday, 21 March 2026, 10:00 PM",
		"21.03.2026 22:00:00", "21 Mar 2026 22:00", "46102.9166666667",
	} {
		if got, err := ParseTime(spelt, zone); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", spelt, got, err)
		}
	}
	for _, spelt := range []string{"03/04/2026 10:00", "2026-02-30 10:00", "2026-03-21", "2026-03-21 22:00 EST", "2026-03-21 25:00"} {
		if got, err := ParseTime(spelt, zone); err == nil {
			t.Errorf("%s: got %v", spelt, got)
		}
	}
}

func TestRostersAsPeopleSaveThem(t *testing.T) {
	dir := testenv.Write(t, t.TempDir(), map[string]string{
		"plain.csv":  "Student number,Name\n0012,Sample A\n0345,Sample B\n",
		"titled.csv": "\uFEFFWeek 3;\r\n\r\nNAME;student_number\r\nSample A;=\"0012\"\r\n;\r\nSample B; 0345 \r\n",
		"cp949.csv":  "\xc7\xd0\xb9\xf8\t\xc0\xcc\xb8\xa7\n0012\tSample A\n0345\tSample B",
	})
	book := excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Week 3"}, "A3": {"학번", "이름"}, "A4": {"0012", "Sample A"}, "A5": {"0345", "Sample B"}} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(dir + "/book.xlsx"); err != nil {
		t.Fatal(err)
	}
	for _, file := range testenv.Must(filepath.Glob(dir + "/*")) {
		r := testenv.Must(ReadRoster(file))
		if len(r.Students) != 2 || r.Students[0].Number != "0012" || r.Students[1].Name != "Sample B" {
			t.Errorf("%s: got %+v", file, r.Students)
		}
		if found, _ := r.Find("12", "sample_a", true); len(found) != 1 {
			t.Errorf("%s: a student was not found", file)
		}
		if found, _ := r.Find("12", "Group 7", true); len(found) != 0 {
			t.Errorf("%s: a group was taken for a student", file)
		}
	}
}
