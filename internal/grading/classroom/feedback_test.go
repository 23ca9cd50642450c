package classroom

import (
	"strings"
	"testing"
)

func TestFeedbackHasTheFormOfTheAttachment(t *testing.T) {
	feedback := Feedback{Page: []byte("<html>"), Text: "Total: 5\n", LineComment: "//"}
	for _, c := range []struct {
		attachment string
		isText     bool
		name       string
		holds      string
	}{
		{attachment: "Main.JAVA", isText: true, name: "feedback.java", holds: "// Total: 5\n"},
		{attachment: "page.html", name: "feedback.html", holds: "<html>"},
		{attachment: "work.zip", name: "feedback.zip", holds: "PK\x03\x04"},
		{attachment: "work.tar", name: "feedback.tar", holds: "ustar"},
		{attachment: "work.tar.gz", name: "feedback.gz", holds: "\x1f\x8b"},
		{attachment: "work.ipynb", name: "feedback.ipynb", holds: `"cell_type":"raw","metadata":{},"source":"Total: 5\n"`},
		{attachment: "report.pdf"},
	} {
		name, data, err := feedback.ForCanvas(c.attachment, c.isText)
		if err != nil || name != c.name || !strings.Contains(string(data), c.holds) || (data == nil) != (c.name == "") {
			t.Errorf("%s: got %s with %q, %v", c.attachment, name, data, err)
		}
	}
}

func TestNoEscapeEndsAComment(t *testing.T) {
	_, data, _ := Feedback{Text: `see \u000a class X {}`, LineComment: "//"}.ForCanvas("Main.java", true)
	if got := string(data); got != `// see \ u000a class X {}` {
		t.Errorf("got %s", got)
	}
}

func TestCanvasAttachment(t *testing.T) {
	for _, c := range []struct{ prefix, path, want string }{
		{prefix: "a_101_5001_", path: "a_101_5001_main-1.py", want: "main-1.py"},
		{prefix: "a_LATE_101_5001_", path: "week/a_LATE_101_5001_work.zip/src/main.py", want: "work.zip"},
		{prefix: "a_101_5001_", path: "a_101_5002_main.py"},
		{prefix: "견본_1_assignsubmission_file_", path: "견본_1_assignsubmission_file_main.py"},
		{prefix: "hw_1_2_sample_attempt_2026-03-20-10-00-00_", path: "hw_1_2_sample_attempt_2026-03-20-10-00-00_main.py"},
	} {
		if got := CanvasAttachment(c.prefix, c.path); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}
