package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const markTitles = "Student,Item,Points,Comment"

func TestBlankSheetOfMarks(t *testing.T) {
	t.Parallel()
	for name, sheet := range map[string]string{"": "out/marks.csv", "marks: ta/one.csv": "ta/one.csv", "marks: m.xlsx": "m.xlsx"} {
		t.Run(sheet, func(t *testing.T) {
			dir := newMarkedClass(t, "rubric: {quality: 30}", name)
			gradeMarked(t, dir, "--dry-run").exits(0)
			if exists(dir, sheet) {
				t.Error("a dry run has written it")
			}
			gradeMarked(t, dir).exits(0).says("Wrote a blank sheet of marks to " + sheet)
			gradeMarked(t, dir).exits(0).says("4 marks still to give").omits("Wrote")
			contains(t, read(t, dir, "out/results.json"), `"item":"quality","points":null,"max_points":30,"comment":""`)
			if strings.HasSuffix(sheet, ".xlsx") {
				return
			}
			filled := strings.Replace(read(t, dir, sheet), "0103,quality,,", "0103,quality,25,tidy", 1)
			write(t, dir, files{sheet: filled})
			gradeMarked(t, dir).exits(0).says("AC 100 25 125")
			keepsFiles(t, files{sheet: filled}, dir)

			check(t, os.Remove(filepath.Join(dir, sheet)))
			gradeMarked(t, dir).exits(2).says(sheet, "the last grading had marks")
		})
	}
}

func TestOneOfSeveralSheetsIsGone(t *testing.T) {
	t.Parallel()
	dir := write(t, newMarkedClass(t, "rubric: {quality: 30}", "marks: [a.csv, b.csv]"), files{
		"a.csv": lines(markTitles, "101,Quality,11,"),
	})
	gradeMarked(t, dir).exits(0)
	check(t, os.Remove(filepath.Join(dir, "b.csv")))
	gradeMarked(t, dir).exits(0).says("Wrote a blank sheet of marks to b.csv")

	write(t, dir, files{"b.csv": lines(markTitles, "0102,quality,12,")})
	gradeMarked(t, dir).exits(0)
	check(t, os.Remove(filepath.Join(dir, "b.csv")))
	gradeMarked(t, dir).exits(2).says("b.csv", "the last grading had marks")
}

func TestWrongMarksAreRefusedByRow(t *testing.T) {
	t.Parallel()
	dir := write(t, newMarkedClass(t, "rubric: {quality: 30}", "marks: [a.csv, b.csv]"), files{
		"a.csv": lines(markTitles, "0101,quality,11,", "0102,quality,4,"),
		"b.csv": lines(markTitles, "0102,quality,5,", "101,Quality,12,"),
	})
	gradeMarked(t, dir).exits(2).says(
		"b.csv:2: this row gives 0102 5 for quality, and a.csv:3 gives 4",
		"b.csv:3: this row gives 0101 12 for quality, and a.csv:2 gives 11",
	)
	if exists(dir, "out/results.json") {
		t.Error("it has graded all the same")
	}
}

func TestAMarkOnAReplacedSource(t *testing.T) {
	t.Parallel()
	dir := write(t, newMarkedClass(t, "rubric: {quality: 30}", "marks: m.csv"), files{
		"m.csv": lines(markTitles+",Line", "0101,quality,11,,", "0101,,,an old remark,1", "0102,quality,12,,"),
	})
	gradeMarked(t, dir).exits(0).omits("Needs attention")
	write(t, dir, files{"in/0101/11.sh": right})
	var printed string
	for range 2 {
		printed = gradeMarked(t, dir).exits(0).says("0101/11.sh: the source has changed since it was marked").printed
		contains(t, read(t, dir, "out/canvas.csv"), "0101,\n", "0102,62.00")
		omits(t, read(t, dir, "out/feedback/0101.html"), "an old remark")
	}
	settling := regexp.MustCompile(`marks_stand:\n(  - .*\n)+`).FindString(printed)
	settleMarks(t, dir, settling)
	gradeMarked(t, dir).exits(0).omits("Needs attention")
	contains(t, read(t, dir, "out/canvas.csv"), "0101,111.00")
	contains(t, read(t, dir, "out/feedback/0101.html"), "an old remark")

	t.Log("the second release's line had no reason")
	write(t, dir, files{"a.yaml": strings.ReplaceAll(read(t, dir, "a.yaml"), ", reason: checked", "")})
	gradeMarked(t, dir).exits(0).omits("Needs attention")
}

// settleMarks pastes lines, which gavel must refuse until they have a reason.
func settleMarks(t *testing.T, dir, settling string) {
	t.Helper()
	write(t, dir, files{"a.yaml": read(t, dir, "a.yaml") + settling})
	gradeMarked(t, dir).exits(2).says("a.yaml:", "put your reason in place of REASON")
	write(t, dir, files{"a.yaml": strings.ReplaceAll(read(t, dir, "a.yaml"), "REASON", "checked")})
}

func TestAnOlderSheetOfMarks(t *testing.T) {
	t.Parallel()
	for name, grade := range map[string]func(t *testing.T, dir string) outcome{
		"grade": func(t *testing.T, dir string) outcome { return gradeMarked(t, dir).exits(0) },
		"merge": func(t *testing.T, dir string) outcome {
			gavel(t, dir, "grade", "--assignment", "a.yaml", "--shard", "1/2", "--out", "one").exits(0)
			gavel(t, dir, "grade", "--assignment", "a.yaml", "--shard", "2/2", "--out", "two").exits(0)
			return gavel(t, dir, "merge", "one", "two", "--out", "out").exits(0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, newMarkedClass(t, "rubric: {quality: 30}", "marks: m.csv"), files{
				"m.csv": lines(markTitles, "0101,quality,9.5,", "0101,,,see me", "0102,quality,7,why", "0103,quality,7,"),
			})
			grade(t, dir).omits("Needs attention")
			write(t, dir, files{"m.csv": lines(markTitles+",Notes", "0101,quality,4,,old", "0102,quality,7,", "0103,quality,7,")})
			var printed string
			for range 2 {
				printed = grade(t, dir).says(
					"0101: m.csv: the sheet may be an old copy",
					`the comment on all of the work was "see me", and is now empty`,
					"the mark for quality was 9.5, and is now 4",
					`the mark for quality was 7 with "why", and is now 7`,
					`m.csv: gavel does not read column "Notes"`,
				).printed
				contains(t, read(t, dir, "out/canvas.csv"), "0101,\n", "0102,57.00", "0103,107.00")
			}
			settleMarks(t, dir, regexp.MustCompile(`marks_changed:\n(  - .*\n)+`).FindString(printed))
			grade(t, dir).omits("Needs attention")
			contains(t, read(t, dir, "out/canvas.csv"), "0101,54.00")
		})
	}
}

func TestMarksSurviveAMerge(t *testing.T) {
	t.Parallel()
	dir := write(t, newMarkedClass(t, "rubric: {quality: {points: 30, problem: 11}}", "marks: m.csv"), files{
		"m.csv": lines(markTitles, "0101,quality,11,terse", "0102,quality,12,", "0102,,,well done"),
	})
	gradeShard := func(shard, out string) {
		gavel(t, dir, "grade", "--assignment", "a.yaml", "--shard", shard, "--out", out).exits(0)
	}
	gradeMarked(t, dir).exits(0)
	gradeShard("1/2", "one")
	gradeShard("2/2", "two")
	gavel(t, dir, "merge", "one", "two", "--out", "merged").exits(0)
	contains(t, read(t, dir, "merged/canvas.csv"), "0101,61.00", "0102,62.00", "0104,old")
	sameReports(t, filepath.Join(dir, "merged"), filepath.Join(dir, "out"))

	write(t, dir, files{"m.csv": lines(markTitles, "0101,quality,1,")})
	gradeShard("2/2", "two")
	gavel(t, dir, "merge", "one", "two", "--out", "merged").exits(2).says("have different marks")
}

func TestCanvasFeedbackOpensUnderTheStudentsName(t *testing.T) {
	t.Parallel()
	dir := write(t, newCourse(t, 2), files{
		"in/samplea_101_5001_11.sh":      half,
		"in/samplea_101_5002_report.pdf": "%PDF-",
		"in/sampleb_102_5003_work.zip":   zipOf(files{"11.sh": right}),
		"in/samplec_103_5004_11.pdf":     "%PDF-",
	})
	grade(t, dir, "in", "--out", "out").exits(0).says("feedback.zip has no feedback for 103")
	archive, err := zip.OpenReader(filepath.Join(dir, "out/feedback.zip"))
	check(t, err)
	defer archive.Close()
	if len(archive.File) != 2 {
		t.Errorf("it has %d entries", len(archive.File))
	}

	asScript, err := fs.ReadFile(archive, "samplea_101_5001_feedback.sh")
	check(t, err)
	contains(t, string(asScript), "#   Problem 11: 0 / 100", "# WA secret case 1")
	if regexp.MustCompile(`(?m)^[^#\n]`).Match(asScript) {
		t.Errorf("some of it would run:\n%s", asScript)
	}

	asZip, err := fs.ReadFile(archive, "sampleb_102_5003_feedback.zip")
	check(t, err)
	inner, err := zip.NewReader(strings.NewReader(string(asZip)), int64(len(asZip)))
	check(t, err)
	page, err := fs.ReadFile(inner, "feedback.html")
	check(t, err)
	if string(page) != read(t, dir, "out/feedback/102.html") {
		t.Error("the zip does not hold the page")
	}
}
