package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These tests mark with two tabs, two assistants or an old sheet, and check that nothing is lost or doubled.

const (
	shownPoints  = `document.querySelector(".points").value`
	shownComment = `document.querySelector("#comments textarea").value`
	shownMessage = `document.querySelector("#message").innerText`
	shownItems   = `document.querySelector("#items").innerText`
)

// choose picks an option of a list, as a person would.
func (b tab) choose(list, value string) {
	b.t.Helper()
	b.evaluate(`((list) => { list.value = "` + value + `"; list.dispatchEvent(new Event("change")); })` +
		`(document.querySelector("` + list + `"))`)
}

// retype replaces all the text of the box that has the focus.
func (b tab) retype(text string) {
	b.t.Helper()
	b.evaluate("document.activeElement.select()")
	b.press(kb.Backspace + text + kb.Escape)
}

func (b tab) give(dir, student, points string) {
	b.t.Helper()
	b.mark(dir, student)
	b.press("m" + points + kb.Escape)
}

// handIn saves a sheet over the old one, and grades.
func (b tab) handIn(dir, sheet string) outcome {
	b.t.Helper()
	write(b.t, dir, files{sheet: read(b.t, b.saveSheet(sheet))})
	return gradeMarked(b.t, dir).exits(0)
}

func newClassWithSheets(t *testing.T, sheets files) string {
	t.Helper()
	names := "marks: marks.csv"
	if _, has := sheets["first.csv"]; has {
		names = "marks: [first.csv, second.csv]"
	}
	dir := write(t, newMarkedClass(t, "rubric: {quality: 20}", names), sheets)
	gradeMarked(t, dir).exits(0)
	return dir
}

func TestMarkingInTwoTabs(t *testing.T) {
	t.Parallel()
	first := openChromium(t)
	dir := newClassWithSheets(t, nil)
	first.give(dir, "0101", "11")
	first.give(dir, "0102", "12")
	first.handIn(dir, "marks.csv")

	t.Log("the first tab follows the second to the new grading")
	first.evaluate("window.isOld = true")
	second := first.newTab()
	second.mark(dir, "0101")
	first.toFront()
	first.await(`!window.isOld && document.querySelector("#source code")`)
	first.press("um13" + kb.Escape + "um13" + kb.Escape)
	first.handIn(dir, "marks.csv").omits("Needs attention", "still to give")
	contains(t, read(t, dir, "out/grades.csv"), ",11,61,", ",12,62,", ",13,113,")

	t.Log("a tab that has missed the news saves nothing")
	first.evaluate(`settings.write("grading", "a later one")`)
	first.click("#save")
	contains(t, first.evaluate(shownMessage), "Nothing is saved yet", "reload this page")
}

func TestASecondAssistantChangesAComment(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, files{
		"first.csv": lines(markTitles+",Problem", "0101,,,too terse,11", "0102,,,too rude,11"),
	})
	b.mark(dir, "0101")
	b.choose("#sheet", "second.csv")
	b.press("cx" + kb.Escape)
	b.expect(shownComment, "too terse")
	b.click("#comments .take-over")
	b.retype("a little short")
	b.mark(dir, "0102")
	b.click("#comments .take-over")
	b.retype("")
	b.handIn(dir, "second.csv").omits("Needs attention")
	contains(t, read(t, dir, "out/feedback/0101.html"), "a little short")
	omits(t, read(t, dir, "out/grades.csv"), "too terse", "too rude")

	t.Log("the removal outlasts the next save, and its loss is questioned")
	b.give(dir, "0103", "13")
	b.handIn(dir, "second.csv").omits("Needs attention")
	omits(t, read(t, dir, "out/grades.csv"), "too terse", "too rude")
	write(t, dir, files{"second.csv": markTitles})
	gradeMarked(t, dir).exits(0).says(`the comment on 11 was empty, and is now "too rude"`)
	omits(t, read(t, dir, "out/grades.csv"), "too terse", "too rude")
}

func TestAMarkHasOneOwner(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, files{
		"first.csv":  lines(markTitles, "0101,quality,11,", "0102,quality,12,"),
		"second.csv": lines(markTitles, "0102,quality,12,"),
	})
	t.Log("an edit stays with the sheet that it was made for")
	b.mark(dir, "0101")
	b.choose("#sheet", "first.csv")
	b.press("m5" + kb.Escape)
	b.choose("#sheet", "second.csv")
	contains(t, b.evaluate(shownItems), "Marked in first.csv")
	contains(t, b.evaluate(`document.querySelector("#progress").innerText`), "not yet saved to first.csv: 1")

	t.Log("either of two assistants who gave equal points can change them")
	b.give(dir, "0102", "6")
	b.handIn(dir, "second.csv").omits("Needs attention")
	omits(t, read(t, dir, "second.csv"), "0101")
	b.mark(dir, "0102")
	b.choose("#sheet", "first.csv")
	contains(t, b.evaluate(shownItems), "Marked in second.csv")
	b.handIn(dir, "first.csv").omits("Needs attention")
	omits(t, read(t, dir, "first.csv"), "0102")
	contains(t, read(t, dir, "out/grades.csv"), ",5,55,", ",6,56,")
}

func TestASharedCommentIsCorrected(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, files{"marks.csv": lines(markTitles+",Problem", "0102,,,My own.,11")})
	share := func(comment string) {
		b.mark(dir, "0101")
		b.press("c")
		b.retype(comment)
		b.click("#share")
		b.mark(dir, "0102")
		b.expect(shownComment, "My own.\n"+comment)
	}
	share("Od numbers fail, sadly.")
	share("Od numbers fail")
	b.handIn(dir, "marks.csv")
	t.Log("another browser corrects it too")
	b.evaluate("localStorage.clear()")
	share("Odd numbers fail.")
	b.handIn(dir, "marks.csv").omits("Needs attention")
	omits(t, read(t, dir, "out/grades.csv"), "Od numbers")
}

func TestUnsavedMarksOutlastANewName(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, nil)
	b.give(dir, "0101", "11")
	write(t, dir, files{"a.yaml": read(t, dir, "a.yaml") + "name: Another name\n"})
	gradeMarked(t, dir).exits(0)
	b.mark(dir, "0101")
	b.expect(shownPoints, "11")

	t.Log("so do those that the second release's page kept")
	b.evaluate(`localStorage.setItem("gavel 0123abcd " + location.pathname + ' edit ["0102","quality","","",0]', JSON.stringify({
		place: {student: "0102", item: "quality", problem: "", file: "", line: 0},
		entry: {points: 12, comment: "", source: studentsByID.get("0102").versions[""]}, over: "", savedIn: ""}))`)
	b.mark(dir, "0102")
	b.expect(shownPoints, "12")
}

func TestPointsOutOfRangeAreNotDroppedInSilence(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, nil)
	b.give(dir, "0101", "25")
	b.click("#save")
	b.expect(shownMessage, "Nothing is saved yet. Give from 0 to 20 points for quality, and not 25.")
	b.choose("#student", "3")
	b.expect(shownMessage, "A mark stays as it was. Give from 0 to 20 points for quality, and not 25.")
	b.expect("marks.edits.size", "0")
}

func TestHidingANameLeavesTheCode(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newMarkedClass(t, "rubric: {quality: 20}")
	write(t, dir, files{
		"roster.csv": strings.Replace(read(t, dir, "roster.csv"), "Sample A", "Sample Price", 1),
		"in/0101/11.sh": lines(
			"# by Price, or SAMPLE, 0101",
			"# doubles the price",
			"read price; sample_price=1",
			"echo $((2 * price))",
		),
	})
	gradeMarked(t, dir).exits(0)
	b.mark(dir, "0101")
	b.click("#hide-names")
	shown := b.evaluate("document.body.innerText")
	contains(t, shown, "doubles the price", "read price;", "2 * price")
	omits(t, shown, "Price", "SAMPLE", "0101", "sample_price")
}

func TestTheClassIsSplitBetweenAssistants(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, files{"first.csv": markTitles})
	shareOf := func(sheet string) string {
		b.choose("#sheet", sheet)
		return b.evaluate(`[...document.querySelectorAll("#student option")].map((each) => each.text.slice(0, 4)).sort()`)
	}
	expectShares := func(want string) {
		t.Helper()
		if got := shareOf("first.csv") + " " + shareOf("second.csv"); got != want {
			t.Errorf("the shares are %s, want %s", got, want)
		}
	}
	b.open(dir, "out/marking.html")
	b.click("#only-mine")
	expectShares("0101,0103 0102,0104")
	contains(t, b.evaluate(`document.querySelector("#progress").innerText`), "students left to mark: 2")

	t.Log("a late student moves nobody")
	write(t, dir, files{"roster.csv": read(t, dir, "roster.csv") + "Sample E,5,0100,\n", "in/0100/11.sh": right})
	gradeMarked(t, dir).exits(0)
	b.choose("#sheet", "second.csv")
	b.do(chromedp.Reload())
	expectShares("0100,0101,0103 0102,0104")
}

func TestAnOldSheetIsSettledInThePage(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, nil)
	b.give(dir, "0101", "4")
	old := read(t, b.saveSheet("marks.csv"))
	b.give(dir, "0101", "9.5")
	b.give(dir, "0102", "12")
	b.press("l1" + kb.Enter + "Café, \"see\" me " + kb.Escape)
	b.handIn(dir, "marks.csv").omits("Needs attention")
	write(t, dir, files{"marks.csv": old})
	gradeMarked(t, dir).exits(0).says("quality was 9.5, and is now 4", "quality was 12, and is now empty")

	b.mark(dir, "0101")
	contains(t, b.evaluate(shownItems), "This was: 9.5")
	b.click("#items .warning button:first-of-type")
	b.expect(shownPoints, "9.5")
	b.mark(dir, "0102")
	b.click("#items .warning button:last-of-type")
	b.click("#source .warning button:first-of-type")
	b.handIn(dir, "marks.csv").omits("Needs attention")
	contains(t, read(t, dir, "out/grades.csv"), ",9.5,59.5,", `Café, ""see"" me`)
	b.mark(dir, "0102")
	b.expect("marks.edits.size + ' ' + "+shownPoints, "0 ")
}

func TestAnEditMeetsAChangeInTheSpreadsheet(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := newClassWithSheets(t, nil)
	b.give(dir, "0101", "11")
	write(t, dir, files{"marks.csv": lines(markTitles+",Notes", "0101,quality,7,,private")})
	gradeMarked(t, dir).exits(0).says(`gavel does not read column "Notes"`)
	b.mark(dir, "0103")
	b.click("#save")
	b.expect(shownMessage, "Nothing is saved yet. Choose between the two marks for quality first.")
	contains(t, b.evaluate(shownItems), "A sheet has since made this: 7")
	b.click("#items .warning button:last-of-type")
	b.handIn(dir, "marks.csv").omits("Needs attention")
	contains(t, b.evaluate(shownMessage), `It lacks column "Notes"`)
	contains(t, read(t, dir, "out/grades.csv"), ",11,61,")
}
