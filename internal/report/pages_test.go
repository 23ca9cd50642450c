package report

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestMarkSides(t *testing.T) {
	brackets := strings.NewReplacer("<mark>", "[", "</mark>", "]")
	for _, c := range []struct{ expected, actual, want string }{
		{expected: "1 2 3 4", actual: "1 9 3 8", want: "1 [2] 3 [4]|1 [9] 3 [8]"},
		{expected: "a\nb", actual: "a\ndebug 1\nb", want: "a\nb|a\n[debug 1\n]b"},
		{expected: "1 1", actual: "1 1 1", want: "1 1|1 1[ 1]"},
		{expected: "Sum: -3", actual: "Sum:  3", want: "Sum:[ -3]|Sum:[  3]"},
		{expected: "<b>", actual: "", want: "[&lt;b&gt;]|"},
	} {
		marked := markSides(c.expected, c.actual)
		if got := brackets.Replace(string(marked.Expected + "|" + marked.Actual)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAnyLanguageIsColoured(t *testing.T) {
	for _, c := range []struct {
		file    result.SourceFile
		want    string
		comment string
	}{
		{file: result.SourceFile{Name: "a.PY", Text: "import os", Language: "python", IsCode: true}, want: "import", comment: "#"},
		{file: result.SourceFile{Name: "a.h", Text: "int x;", Language: "cpp"}, want: "int", comment: "//"},
		{file: result.SourceFile{Name: "a.hs", Text: "module A where", Language: "ghc", IsCode: true}, want: "module", comment: "--"},
		{file: result.SourceFile{Name: "a.pl", Text: "my $x;", Language: "perl", IsCode: true}, want: "my", comment: "#"},
	} {
		if got := string(highlight(c.file)[0]); !strings.Contains(got, `<span class="keyword">`+c.want+"</span>") {
			t.Errorf("%s: got %s", c.file.Name, got)
		}
		if got := LineComment(c.file); got != c.comment {
			t.Errorf("%s: a comment starts with %q", c.file.Name, got)
		}
	}
}

func TestColouringKeepsEveryLine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "/*", "*/", `"`, "'''", "#", "<b>", "&", "if", " ", "\\", "가", "\r", "\x1b", "`"})
	ownMarkup := regexp.MustCompile(`^(<span class="\w+">[^<]+</span>|[^<])*$`)
	span := regexp.MustCompile(`</?span[^>]*>`)
	rapid.Check(t, func(t *rapid.T) {
		file := result.SourceFile{
			Name: rapid.SampledFrom([]string{"a.c", "a.py", "a.js", "a.unknown"}).Draw(t, "name"),
			Text: strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "") + "\n",
		}
		var shown strings.Builder
		for _, line := range highlight(file) {
			if !ownMarkup.MatchString(string(line)) {
				t.Fatalf("a line has stray markup: %s", line)
			}
			shown.WriteString(html.UnescapeString(span.ReplaceAllString(string(line), "")) + "\n")
		}
		if shown.String() != text.Safe(file.Text) {
			t.Fatalf("got %q", shown.String())
		}
	})
}
