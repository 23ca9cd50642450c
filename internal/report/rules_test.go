package report

import (
	"os"
	"path/filepath"
	"testing"

	"gavel/internal/report/result"
)

func TestASpreadsheetTakesTextAsText(t *testing.T) {
	for value, want := range map[any]string{
		"Sample A": "Sample A", 87.5: "87.5", "20260001": "20260001",
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "007": "'007",
	} {
		if got := csvCell(value); got != want {
			t.Errorf("%v: got %q", value, got)
		}
	}
}

func TestMarkdownTakesTextAsText(t *testing.T) {
	for text, want := range map[string]string{
		"plain": "plain", "<b>x</b>": "` <b>x</b> `", "a `b`": "`` a `b` ``", "[a](b)": "` [a](b) `",
	} {
		if got := literal(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestExcerpts(t *testing.T) {
	for _, row := range []struct{ got, want string }{
		{firstLines("a\nb", 2), "a\nb"},
		{firstLines("a\nb\nc\nd", 2), "a\nb\n… and 2 more lines"},
		{lastLines("a\nb\nc\n", 2), "b\nc"},
	} {
		if row.got != row.want {
			t.Errorf("got %q, want %q", row.got, row.want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, row := range []struct{ got, want string }{
		{withCommas(999), "999"},
		{withCommas(1234567), "1,234,567"},
		{score(new(result.Points(100.0/3)), 100), "33.33/100"},
		{score(new(result.Points(0)), 2.5), "0/2.5"},
		{score(nil, 100), "-"},
	} {
		if row.got != row.want {
			t.Errorf("got %q, want %q", row.got, row.want)
		}
	}
}

func TestEachScoreHasItsBar(t *testing.T) {
	for _, row := range []struct {
		total result.Sum
		want  int
	}{
		{result.Sum{Points: 0, Most: 0}, 0},
		{result.Sum{Points: 29.9, Most: 100}, 2},
		{result.Sum{Points: 0.3, Most: 1}, 3},
		{result.Sum{Points: 120, Most: 100}, fullScoreBar},
		{result.Sum{Status: result.NotJudged, Most: 100}, notJudgedBar},
	} {
		if got := barOf(row.total); got != row.want {
			t.Errorf("%+v: got %d", row, got)
		}
	}
}

func TestOnlyAnErrorInTheStudentsFileIsAnnotated(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.c"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]int{
		"main.c:3:5: error: expected ';'":      3,
		"main.c:3:5: warning: unused variable": 0,
		"main.c:3:5: note: declared here":      0,
		"other.c:3:5: error: expected ';'":     0,
		"../main.c:3:5: error: expected ';'":   0,
	} {
		if at, isError := errorPosition(dir, line); at.Line != want || isError != (want > 0) {
			t.Errorf("%s: got %v", line, at)
		}
	}
}
