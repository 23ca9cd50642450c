package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/base/testenv"

	"github.com/rogpeppe/go-internal/txtar"
)

// gradeWideClass gives the folder of the class in testdata/pages.txtar, graded into en and ko.
func gradeWideClass(t *testing.T) string {
	t.Helper()
	require(t, "python3", "pytest-3", "gcc")
	long := strings.Repeat("W", 200)
	fill := strings.NewReplacer("LONG", long, "WIDE", strings.TrimSpace(strings.Repeat("999999 ", 90)))
	course := files{}
	for _, file := range txtar.Parse([]byte(read(t, "testdata/pages.txtar"))).Files {
		course[fill.Replace(file.Name)] = fill.Replace(string(file.Data))
	}
	dir := write(t, t.TempDir(), course)
	gavel(t, dir, "gen", "distinct", "dialogue", "suite").exits(0)
	for _, language := range []string{"en", "ko"} {
		write(t, dir, files{"gavel.yaml": course["gavel.yaml"] + "locale: " + language + "\n"})
		gavel(t, dir, "grade", "--assignment", "week.yaml", "--explain", "--out", language).exits(3)
	}
	return dir
}

const (
	unfoldAll = `document.querySelectorAll("details").forEach((each) => (each.open = true))`
	overhang  = `document.documentElement.scrollWidth - document.documentElement.clientWidth`
	// cutBoxes lists the quotations and lines of source that are wider than their room.
	cutBoxes = `[...document.querySelectorAll("pre, .source, .source code, .scrolls")]
		.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML.slice(0, 60))`
	// squeezedCells lists the cells so narrow that their text would run down them.
	squeezedCells = `[...document.querySelectorAll("td")]
		.filter((each) => each.innerText.length > 12 && each.clientWidth < 60).map((each) => each.innerText.slice(0, 20))`
)

func TestPagesFit(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	b := openChromium(t)
	dir := gradeWideClass(t)
	contains(t, read(t, dir, "en/feedback/20260001.html"), `<svg class="plot"`, "The checker says", "The dialogue", "The test says")
	contains(t, read(t, dir, "en/feedback/20260002.html"), "<b>JE</b>")
	write(t, dir, files{"statement.html": gavel(t, dir, "show", "distinct", "--format", "html").exits(0).printed})
	pages := []string{"statement.html", "en/index.html", "en/marking.html"}
	for _, pattern := range []string{"en/students/*.html", "*/feedback/*.html"} {
		found, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, page := range found {
			pages = append(pages, strings.TrimPrefix(page, dir+"/"))
		}
	}
	for _, page := range pages {
		t.Log(page)
		b.open(dir, page)
		if page == "en/marking.html" {
			for range 4 {
				b.await(`document.querySelector("#results h2")`)
				checkFit(b)
				b.press("n")
			}
		} else {
			checkFit(b)
		}
	}

	t.Log("the source has its crash, its compiler's error and its comment at their lines")
	const notes = `[...document.querySelectorAll(".note")].map((each) => each.parentElement.id + " " + each.innerText.slice(0, 17))`
	b.open(dir, "en/feedback/20260002.html")
	contains(t, b.evaluate(notes), "problem-1-file-1-line-3 Crash: IndexError", "problem-3-file-1-line-1 Compiler")
	b.open(dir, "en/feedback/20260001.html")
	contains(t, b.evaluate(notes), "problem-1-file-1-line-2 Comment")
	b.expect(`document.querySelector(".source .keyword").innerText`, "for")

	t.Log("dark mode is dark, but not on paper")
	const ground = `getComputedStyle(document.body).backgroundColor`
	b.emulate(375, "screen", "dark")
	b.expect(ground, "rgb(22, 24, 28)")
	b.emulate(375, "print", "dark")
	b.expect(ground, "rgb(255, 255, 255)")

	t.Log("in Korean, no English sentence is left but in quotations")
	twoWords := regexp.MustCompile(`\b[a-z]{2,} [a-z]{2,}\b`)
	for _, student := range []string{"20260001", "20260002", "20260003", "20260004"} {
		b.open(dir, "ko/feedback", student+".html")
		b.evaluate(unfoldAll)
		b.evaluate(`document.querySelectorAll("pre, code, .Compiler").forEach((each) => each.remove())`)
		// The staff's own words stay, and so do a compiler's and those about the judge's failure.
		text := regexp.MustCompile(`(?m)Sample course|^.*(undeclared|채점하지 못했습니다|JE ).*$`).ReplaceAllString(b.evaluate("document.body.innerText"), "")
		if english := twoWords.FindAllString(text, -1); english != nil || !strings.Contains(text, "총점") {
			t.Errorf("%s has %q in:\n%s", student, english, text)
		}
	}
	gavel(t, dir, "export", "dialogue", "--to", "student", "--out", "starter").exits(0)
	contains(t, read(t, dir, "starter/README.md"), "# 내 풀이", "어디에서 받는지는", "(FEEDBACK.md)")
	contains(t, read(t, dir, "starter/FEEDBACK.md"), "# 피드백 읽는 법")
}

func checkFit(b tab) {
	b.t.Helper()
	b.evaluate(unfoldAll)
	for _, width := range []int64{375, 1280} {
		b.emulate(width, "screen", "light")
		b.expect(overhang, "0")
		b.expect(squeezedCells, "")
	}
	const a4LessMargins = 718
	b.emulate(a4LessMargins, "print", "light")
	b.expect(overhang, "0")
	b.expect(cutBoxes, "")
	b.expect(squeezedCells, "")
}
