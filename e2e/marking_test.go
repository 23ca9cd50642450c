package e2e

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"
)

// newMarkedClass has four students on Canvas's gradebook, of whom 0101 and 0102 share a mistake.
func newMarkedClass(t *testing.T, assignment ...string) string {
	t.Helper()
	return write(t, newCourse(t, 3), files{
		"roster.csv": lines(
			"Student,ID,SIS User ID,Week (1)",
			"Points Possible,,,130",
			"Sample A,1,0101,",
			"Sample B,2,0102,",
			"Sample C,3,0103,",
			"Sample D,4,0104,old",
		),
		"a.yaml":        lines(slices.Concat([]string{"problems: [11]", "sources: [in]", "roster: roster.csv"}, assignment)...),
		"in/0101/11.sh": "# 0101, Sample A\n" + half,
		"in/0102/11.sh": "# another\n" + half,
		"in/0103/11.sh": "# a third\n" + right,
		"in/0104/11.sh": "# a fourth\n" + right,
	})
}

func gradeMarked(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	return gavel(t, dir, append([]string{"grade", "--assignment", "a.yaml", "--out", "out"}, args...)...)
}

func (b tab) awaitWork() {
	b.t.Helper()
	b.await(`document.querySelector("#source code")`)
}

// mark goes to a student by the report's link.
func (b tab) mark(dir, student string) {
	b.t.Helper()
	b.open(dir, "out/index.html")
	b.click(`#grades a[href$="student=` + student + `"]`)
	b.awaitWork()
}

func TestMarkingInChromium(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	b.emulate(1280, "screen", "light")
	dir := newMarkedClass(t, "rubric: {quality: 20, report: 10}", "marks: marks.csv")
	gradeMarked(t, dir).exits(0).says("not marked", "Wrote a blank sheet of marks to marks.csv", "8 marks still to give")
	const formula = `=HYPERLINK("x","y"), he said`

	t.Log("three students are marked by keyboard, and the two with one mistake come together")
	b.open(dir, "out/marking.html")
	b.awaitWork()
	b.expect(`[...document.querySelectorAll("optgroup")].map((group) => group.label)`,
		"The same wrong output on hidden-1 (2),Accepted (2)")
	b.press("cOdd numbers fail.")
	b.click("#share")
	b.press("m15" + kb.Enter + "7,5" + kb.Enter + "15" + kb.Enter + "7.5" + kb.Escape + "p")
	b.expect(`document.querySelector("#student").selectedIndex`, "0")
	b.mark(dir, "0103")
	b.press("m1" + kb.Escape + "m21" + kb.Escape + "n")
	b.expect(`document.querySelector("#who").innerText`, "0103 Sample C")
	b.expect(`document.querySelector(".points").value + " over " + marks.at(placeOfItem(currentStudent(), grading.rubric[0])).points`, "21 over 1")
	b.press("20" + kb.Tab + formula + kb.Tab + "0" + kb.Escape + "l2" + kb.Enter + markup + kb.Escape)

	t.Log("the work survives a reload")
	b.do(chromedp.Reload())
	b.awaitWork()
	b.expect(`[...document.querySelectorAll(".points")].map((box) => box.value)`, "20,0")
	b.expect(`document.querySelector("#source li:nth-child(2) textarea").value`, markup)
	contains(t, b.evaluate(`document.querySelector("#used").innerText`), "Odd numbers fail.", markup)
	b.expectNoMarkup()

	t.Log("a comment can be used again, and names can be hidden")
	b.mark(dir, "0101")
	b.click("#source li:nth-child(1) code")
	b.press(kb.Escape + "r" + kb.Enter)
	b.click("#hide-names")
	b.expect(`document.querySelector("#source textarea").value`, "Odd numbers fail.")
	omits(t, b.evaluate("document.body.innerText"), "0101", "Sample")

	t.Log("the saved sheet reaches every report")
	saved := read(t, b.saveSheet("marks.csv"))
	contains(t, saved, `"'=HYPERLINK(""x"",""y""), he said"`)
	b.expect(`document.querySelector("#astray").hidden`, "true")
	gradeMarked(t, dir).exits(0).says("8 marks still to give")
	b.mark(dir, "0103")
	b.expect(`document.querySelector("#astray").hidden`, "false")
	b.saveSheet("marks.csv")
	b.expect(`document.querySelector("#astray").hidden`, "true")
	write(t, dir, files{"marks.csv": saved})
	gradeMarked(t, dir).exits(0).says("2 marks still to give").omits("Needs attention", "blank sheet")
	contains(t, read(t, dir, "out/canvas.csv"), "0101,72.50", "0102,72.50", "0103,120.00", "0104,old")
	checkWorkbook(t, filepath.Join(dir, "out/grades.xlsx"), map[string]string{
		"G1": "quality mark", "G2": "15", "H3": "7.5", "I2": "72.5", "H4": "0", "I4": "120", "G5": "not marked", "I5": "not marked",
		"K4": "quality: " + formula + "; 11 11.sh:2: " + markup,
	})
	b.open(dir, "out/feedback/0102.html")
	contains(t, b.evaluate("document.body.innerText"), "Total: 72.5 / 130", "15 / 20", "Odd numbers fail.")
	b.open(dir, "out/feedback/0103.html")
	contains(t, b.evaluate("document.body.innerText"), "Total: 120 / 130", formula)
	b.expect(`document.querySelector(".source li:nth-child(2) .note").innerText`, "Comment: "+markup)
	b.expectNoMarkup()

	t.Log("a change to the sheet comes before what the browser has saved")
	write(t, dir, files{"marks.csv": strings.Replace(saved, "0103,quality,20,", "103,quality,19,", 1)})
	gradeMarked(t, dir).exits(0).omits("Needs attention")
	b.mark(dir, "0103")
	b.expect(`document.querySelector(".points").value`, "19")
}

// checkWorkbook also checks that none of the cells is a formula.
func checkWorkbook(t *testing.T, file string, cells map[string]string) {
	t.Helper()
	book, err := excelize.OpenFile(file)
	check(t, err)
	defer func() { check(t, book.Close()) }()
	for cell, want := range cells {
		got, err := book.GetCellValue(book.GetSheetName(0), cell)
		check(t, err)
		formula, err := book.GetCellFormula(book.GetSheetName(0), cell)
		check(t, err)
		if got != want || formula != "" {
			t.Errorf("%s holds %q and the formula %q, want %q", cell, got, formula, want)
		}
	}
}

func TestEachAssistantSavesOneSheet(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := write(t, newMarkedClass(t, "rubric: {quality: 30}", "marks: [first.csv, second.csv]"), files{
		"first.csv":  lines("Student,Item,Points,Comment", "0101,quality,11,"),
		"second.csv": lines("Student,Item,Points,Comment", "0102,quality,12,"),
	})
	gradeMarked(t, dir).exits(0)
	b.mark(dir, "0103")
	b.press("m13")
	b.click("#save")
	b.expect(`document.querySelector("#message").innerText`, "Choose your sheet first.")
	b.press(kb.ArrowDown + kb.ArrowDown)
	saved := read(t, b.saveSheet("second.csv"))
	contains(t, saved, "0102,quality,12", "0103,quality,13")
	omits(t, saved, "0101")
	b.mark(dir, "0101")
	b.press("m5")
	contains(t, b.evaluate(`document.querySelector("#items").innerText`), "Marked in first.csv")
	b.expect(`document.querySelector(".points").value`, "11")
}

func TestAGroupIsMarkedOnce(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	dir := write(t, newCourse(t, 2), files{
		"a.yaml":     lines("problems: [11]", "sources: [in]", "roster: roster.csv", "rubric: {quality: 30}", "groups: {1: [0101, 0102]}"),
		"roster.csv": lines("Student,ID,SIS User ID", "Sample A,1,0101", "Sample B,2,0102"),

		"in/team_1_5001_11.sh": right,
	})
	gradeMarked(t, dir).exits(0)
	b.mark(dir, "0102")
	b.press("m13")
	write(t, dir, files{"out/marks.csv": read(t, b.saveSheet("marks.csv"))})
	gradeMarked(t, dir).exits(0).omits("still to give", "has no feedback")
	contains(t, read(t, dir, "out/feedback.zip"), "team_1_5001_feedback.sh")
	omits(t, read(t, dir, "out/feedback.zip"), "feedback.html")

	t.Log("a comment for the group leaves each member's own points")
	write(t, dir, files{"out/marks.csv": lines(markTitles, "0101,quality,5,", "0102,quality,20,")})
	gradeMarked(t, dir).exits(0)
	b.mark(dir, "0102")
	b.press("m" + kb.Tab + "tidy")
	contains(t, read(t, b.saveSheet("marks.csv")), "0101,quality,5,tidy", "0102,quality,20,tidy")
}

func TestMarkingANotebook(t *testing.T) {
	t.Parallel()
	b := openChromium(t)
	b.emulate(1280, "screen", "light")
	const picture = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
	book := func(answer string) string {
		return `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ` + strconv.Quote(answer+" "+markup) + `},
			{"cell_type": "code", "source": "print(input())", "outputs": [
			{"data": {"text/html": ` + strconv.Quote(markup) + `, "image/gif": "` + picture + `"}}, {"text": ` + strconv.Quote(markup) + `}]}]}`
	}
	dir := write(t, t.TempDir(), files{
		"gavel.yaml":                 "",
		"problems/echo/problem.yaml": lines("time_limit: 5s", "memory_limit: 256MB"),
		"testcases/echo/1.in":        "1\n",
		"testcases/echo/1.out":       "1\n",
		"a.yaml":                     lines("problems: [echo]", "sources: [in]", "rubric: {answer: 5}", "marks: marks.csv"),
		"in/0101/echo.ipynb":         book("It is *linear*."),
	})
	gradeMarked(t, dir).exits(0).says("AC")
	b.open(dir, "out/marking.html")
	b.awaitWork()
	b.expect(`document.querySelector("#source .prose em").innerText`, "linear")
	b.expect(`document.querySelector("#source img.output").src`, "data:image/gif;base64,"+picture)
	b.expect(`document.querySelectorAll("#source script, #source [onerror]").length`, "0")
	b.click("#source .prose em")
	b.press("Say why." + kb.Escape + "m3" + kb.Escape)
	write(t, dir, files{"marks.csv": read(t, b.saveSheet("marks.csv"))})
	gradeMarked(t, dir).exits(0).omits("Needs attention")
	b.open(dir, "out/feedback/0101.html")
	b.expect(`document.querySelector(".written .note").textContent`, "Comment: Say why.")

	t.Log("a new written answer is newer work, though the code is the same")
	write(t, dir, files{"in/0101/echo.ipynb": book("It is quadratic.")})
	gradeMarked(t, dir).says("Needs attention")
	contains(t, read(t, dir, "out/sources/0101/echo/echo.ipynb"), "quadratic")
}
