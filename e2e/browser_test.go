package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/unicode/norm"
)

func TestReportInChromium(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := write(t, newCourse(t, 3), files{
		"roster.csv": lines("ID,Name", "a,"+markup, "b,=1+1", "c,견본 C"),
		"times.csv":  lines("Student,Time", "a,2026-03-01 10:00", "b,2026-03-03 10:00", "c,2026-03-01 10:00"),
		"a.yaml": lines(
			"roster: roster.csv",
			"times: times.csv",
			"deadline: 2026-03-02 23:59",
			"time_zone: Asia/Seoul",
			"late: {flat: 20%}",
			"overrides: [{student: c, problem: 22, score: 7, reason: appeal}]",
		),
		"in/a/11.sh": `echo "</pre><script>document.title='hacked'</script>" >&2; echo "` + markup + `"`,
		"in/a/22.sh": "echo 0",
		"in/b/11.sh": right,
		"in/c/11.sh": half,

		"in/c/" + markup + ".pdf": "",
		"in/b/notes.tex":          "the notes " + markup,
	})
	out := t.TempDir()
	grade(t, dir, "in", "--assignment", "a.yaml", "--out", out).exits(0)
	contains(t, read(t, out, "grades.csv"), ",'=1+1,")
	const shown = `[...document.querySelectorAll("#grades tbody tr:not([hidden])")].map((row) => row.cells[0].innerText)`

	t.Log("the report opens with what needs a person, and hides nothing behind a score")
	b.open(out, "index.html")
	b.expectNoMarkup()
	contains(t, b.evaluate(`document.querySelector("main > :first-child").innerText`),
		"Needs attention (1)", "the notes "+markup, "at the end of the assignment file", "ignore:\n")
	contains(t, b.evaluate(`document.querySelector("#grades").innerText`),
		"of 100", "AC 80\nlate −20", "7\noverride", "2 cases skipped")

	t.Log("its table sorts")
	b.click("#grades th:nth-child(3) button")
	b.press(kb.Enter)
	b.expect(shown, "b,c,a")

	t.Log("and searches")
	for typed, want := range map[string]string{"wa ": "c,a", "C 견본": "c", norm.NFD.String("견본"): "c", "late": "b"} {
		b.evaluate(`(search.value = "` + typed + `", search.dispatchEvent(new Event("input")))`)
		b.expect(shown, want)
	}

	t.Log("a score leads to its problem, and Back to the same search")
	b.open(out, "index.html")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "skipped"))
	b.click("#grades tbody tr:not([hidden]) td:nth-child(4) a")
	b.await(`document.querySelector(":target")`)
	b.expect(`document.querySelector(":target h2").innerText`, "Problem 22: 0 / 100")
	b.expectNoMarkup()
	contains(t, b.evaluate("document.body.innerText"), "</pre><script>", "could no longer change the score: 2")
	b.evaluate("history.back()")
	b.await(`document.getElementById("search")?.value === "skipped" && ` + shown + `.join() === "a"`)

	t.Log("feedback opens with the total and the first thing to fix, and folds what passes")
	b.open(out, "feedback/a.html")
	b.expectNoMarkup()
	matches(t, b.evaluate("document.body.innerText"), `(?s)^\w+ · a\n.*Total: 0 / 200.*Fix this first.*Expected\s+15540\s+Got`)
	b.expect(`document.querySelector("#first mark").innerText`, "15540")
	b.open(out, "feedback/b.html")
	contains(t, b.evaluate("document.body.innerText"), "Cases passed: 3", "1 day late, less a penalty of 20%: 80")
	omits(t, b.evaluate("document.body.innerText"), "sample-0", "Fix this first")
}
