package classroom

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/report/result"
)

func readMarksIn(dir, saved string) ([]result.MarkRow, error) {
	file := filepath.Join(dir, "marks.csv")
	if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
		return nil, err
	}
	marks, err := ReadMarks(file, "cp949")
	return marks.Rows, err
}

func TestMarksAsPeopleSaveThem(t *testing.T) {
	const clean = "Student,Item,Points,Comment\n0101,quality,7.5,좋아요\n"
	for name, saved := range map[string]string{
		"clean":                      clean,
		"CRLF and a byte-order mark": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CP949":                      testenv.Must(korean.EUCKR.NewEncoder().String(clean)),
		"semicolons":                 "Student;Item;Points;Comment\n0101;quality;7,5;좋아요\n",
		"tabs, in another order":     "COMMENT\tpoints\titem\tstudent\n좋아요\t7.50\tquality\t'0101\n",
		"Korean titles":              "학번,항목,점수,의견\n0101,quality,7.5,좋아요\n",
		"a title and empty rows":     "Week 3,,,\n,,,\nStudent,Item,Points,Comment\n\n 0101 , quality , 7.5 , 좋아요 \n,,,\n",
		"rows that are not marked":   clean + "0102,quality,,\n0103,quality,-\n",
		"the points with their most": "Student,Item,Points,Comment\n0101,quality,7.5 / 20,좋아요\n",
	} {
		rows, err := readMarksIn(t.TempDir(), saved)
		if err != nil || len(rows) != 1 {
			t.Errorf("%s: got %v, %v", name, rows, err)
			continue
		}
		if got := fmt.Sprintln(rows[0].Student, rows[0].Item, *rows[0].Points, rows[0].Comment); got != "0101 quality 7.5 좋아요\n" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestMarksThatCannotBeRead(t *testing.T) {
	const titles = "Student,Item,Points,Comment,Line\n"
	for saved, want := range map[string]string{
		"Student,Points\n1,2\n":                  "marks.csv:1: it needs columns titled",
		titles + "1,q,good\n":                    `marks.csv:2: "good" is not a number of points`,
		titles + "1,q,NaN\n":                     `marks.csv:2: "NaN" is not a number of points`,
		titles + "1,,,odd,0\n":                   `marks.csv:2: "0" is not the number of a line`,
		titles + "1,q,7,5,long, and odd\n":       "marks.csv:2: this row has more cells",
		titles + "2.03E+11,q,7\n":                "marks.csv:2: a spreadsheet has shortened",
		titles + "1,q,7,\"i\" is poor\n2,q,8,\n": "marks.csv:2: a cell starts with a quotation mark",
		titles + "1,q,7,\"open\n2,q,8,\n":        "marks.csv:2: a cell starts with a quotation mark",
	} {
		if _, err := readMarksIn(t.TempDir(), saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", saved, err, want)
		}
	}
}

func TestUnreadColumnsOfMarks(t *testing.T) {
	for saved, want := range map[string]string{
		"Student,Item,Points,Notes\n1,q,1,rename it\n":           `["Notes"]`,
		"Student,Item,Points,Notes,Name\n1,q,1,,Sample A\n":      `[]`,
		"Student,Item,Points,Comment,Feedback\n1,q,1,a,b\n":      `["Feedback"]`,
		"Student,Item,Points,,Comment\n1,q,,see me,\n":           `[4]`,
		"Student,Item,Points,Stamp\n1,q,1,s0123abcd s0123abce\n": `[]`,
		"Student,Item,Points,Stamp\n1,q,1,Monday\n":              `["Stamp"]`,
	} {
		file := filepath.Join(t.TempDir(), "marks.csv")
		if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if marks, err := ReadMarks(file, "cp949"); err != nil || fmt.Sprint(marks.Unread) != want {
			t.Errorf("%q: got %v, %v, want %s", saved, marks.Unread, err, want)
		}
	}
}

func TestACommentComesBackWhole(t *testing.T) {
	dir := t.TempDir()
	pieces := rapid.SampledFrom([]string{"a", `"`, "'", ",", ";", "|", "\t", "\n", " ", "=", "-", "가", "<b>"})
	rapid.Check(t, func(t *rapid.T) {
		comment := strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 1, 12).Draw(t, "comment"), ""))
		guarded := comment
		if guardedFormula.MatchString("'" + comment) {
			guarded = "'" + comment
		}
		var saved strings.Builder
		cells := [][]string{{"Student", "Item", "Points", "Comment"}, {"1", "q", "2", guarded}}
		if err := csv.NewWriter(&saved).WriteAll(cells); err != nil {
			t.Fatal(err)
		}
		rows, err := readMarksIn(dir, saved.String())
		if err != nil || len(rows) != 1 || rows[0].Comment != comment {
			t.Fatalf("%q came back as %+v, %v", comment, rows, err)
		}
	})
}
