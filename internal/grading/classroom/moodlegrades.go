package classroom

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Written has the grades that gavel has given each participant and that Moodle may hold, from the oldest.
// Any other grade in a worksheet is a person's.
type Written map[string][]float64

// A Replacement lets gavel's grade replace one that a person set in Moodle.
type Replacement struct {
	Student string  `json:"student"`
	Grade   float64 `json:"grade"`
}

// neverStale stands in for the time of each grade. Moodle skips a row that is older than its own record, which an
// upload of grades or feedback renews. It also reads only English dates, and those in the server's time zone.
const neverStale = "2099-12-31 00:00"

func (w *moodleWorksheet) gradebook(firstRow int) (*Gradebook, error) {
	maximum := parseMaximum(w.sheet.cell(firstRow, w.maxColumn))
	if maximum.value <= 0 {
		return nil, &NotWritable{Reason: "it looks like Moodle's grading worksheet, but has no maximum grade; " +
			"give the assignment points in place of a scale, and download it again"}
	}
	// Moodle reads a decimal point in every language.
	maximum.decimalComma = false
	return &Gradebook{LMS: Moodle, column: w.maxColumn - 1, maximum: maximum}, nil
}

// AsWritten adds some grades to those that gavel has written, for a folder that has only its reports of them.
func (g *Gradebook) AsWritten(grades Grades, written Written) error {
	entries, err := g.entries(grades)
	for _, e := range entries {
		if e.isGraded {
			written.add(e)
		}
	}
	return err
}

func (w Written) add(e entry) {
	w[e.Participant] = slices.Compact(append(slices.Clone(w[e.Participant]), e.grade))
}

// A moodleUpload is a worksheet with only the rows that change, and without the column of comments.
// Moodle would set every comment to what that column holds.
type moodleUpload struct {
	*Gradebook
	worksheet *moodleWorksheet
	replace   []Replacement
	written   Written
	// rounding is how far a grade may be from what the worksheet shows of it.
	rounding float64

	rows [][]string
	// byHand and locked list the rows that are left out though gavel has another grade.
	byHand, locked []entry
	// outdated lists the students who have no total now, and one of gavel's grades in Moodle.
	outdated []string
	// doubtful lists those whose grade is replaced as gavel's own, though gavel has written another since.
	doubtful []string
}

func (g *Gradebook) fillMoodle(entries []entry, grades Grades) Filled {
	w := g.roster.moodle
	u := &moodleUpload{Gradebook: g, worksheet: w, replace: grades.Replace, written: Written{}, rounding: w.rounding()}
	maps.Copy(u.written, grades.Written)
	u.rows = [][]string{w.uploadTitles()}
	for _, e := range entries {
		u.add(e)
	}
	return Filled{Data: formatCSV(u.rows, ','), Warnings: u.warnings(entries), Written: u.written}
}

// uploadTitles are those of the three columns that Moodle needs. It knows them only in the worksheet's language.
func (w *moodleWorksheet) uploadTitles() []string {
	titles := []string{w.sheet.title(0), w.sheet.title(w.maxColumn - 1), "Last modified (grade)"}
	if w.gradedColumn != noColumn {
		titles[2] = strings.TrimSpace(w.sheet.rows[w.sheet.header][w.gradedColumn])
	}
	return titles
}

var fraction = regexp.MustCompile(`[.,](\d+)$`)

// rounding is half of the last decimal that the worksheet shows, which is a setting of the course.
func (w *moodleWorksheet) rounding() float64 {
	decimals := 0
	for _, row := range w.students {
		for _, column := range []int{w.maxColumn - 1, w.maxColumn} {
			if parts := fraction.FindStringSubmatch(w.sheet.cell(row, column)); parts != nil {
				decimals = max(decimals, len(parts[1]))
			}
		}
	}
	const floatError = 1e-9
	return math.Pow10(-decimals)/2 + floatError
}

// shown is the grade that the worksheet has for a student.
func (u *moodleUpload) shown(e entry) (grade float64, has bool) {
	return parseAmount(u.worksheet.sheet.cell(e.index, u.column))
}

// add gives a student a row, unless Moodle has the grade already or would not take it, or a person has set another.
func (u *moodleUpload) add(e entry) {
	shown, hasGrade := u.shown(e)
	isShown := func(grade float64) bool { return hasGrade && math.Abs(grade-shown) <= u.rounding }
	own := slices.IndexFunc(u.written[e.Participant], isShown)
	if own >= 0 {
		// Moodle is past the earlier ones, so one of those that comes back is a person's.
		u.written[e.Participant] = u.written[e.Participant][own:]
	}
	isByHand := hasGrade && own < 0 && !slices.Contains(u.replace, Replacement{Student: e.student, Grade: shown})
	// A later grade may have gone up since the worksheet was downloaded.
	isThere := own >= 0 && slices.Equal(u.written[e.Participant], []float64{e.grade})
	switch {
	case isByHand && e.isGraded && isShown(e.grade):
	case isByHand:
		u.byHand = append(u.byHand, e)
	case !e.isGraded && own >= 0:
		u.outdated = append(u.outdated, e.student)
	case !e.isGraded || isThere || e.grade > u.maximum.value:
	case u.worksheet.isLocked(e.index):
		u.locked = append(u.locked, e)
	default:
		if own >= 0 && len(u.written[e.Participant]) > 1 && !isShown(e.grade) {
			u.doubtful = append(u.doubtful, e.student)
		}
		u.rows = append(u.rows, []string{u.worksheet.sheet.cell(e.index, 0), u.maximum.spell(e.grade), neverStale})
		u.written.add(e)
	}
}

// isLocked reads the column "Grade can be changed", which stands before the times.
func (w *moodleWorksheet) isLocked(row int) bool {
	firstTime := w.submittedColumn
	if firstTime == noColumn {
		firstTime = w.gradedColumn
	}
	return firstTime > w.maxColumn && slices.Contains(noWords, fold(w.sheet.cell(row, firstTime-1)))
}

func (u *moodleUpload) warnings(entries []entry) (warnings []string) {
	warn := func(format string, students []string) {
		if students != nil {
			warnings = append(warnings, fmt.Sprintf(format, strings.Join(students, ", ")))
		}
	}
	warn("The worksheet has an earlier grade of gavel's for %s, which moodle.csv replaces; "+
		"if somebody set that grade by hand, give it an override", u.doubtful)
	if u.byHand != nil {
		warnings = append(warnings, u.describeByHand())
	}
	warn("moodle.csv keeps the comments that were written in Moodle for %s", u.commented(entries))
	warn("Moodle still has an earlier grade of gavel's for %s, and there is no total now to replace it", u.outdated)
	var locked []string
	for _, e := range u.locked {
		locked = append(locked, e.student+" ("+plainNumber(e.grade)+")")
	}
	warn("moodle.csv has no grade for %s, since Moodle's is locked or overridden; "+
		"release it in Moodle's gradebook, download the worksheet again, and grade again", locked)
	warn("moodle.csv has no grade for %s, since Moodle skips one above the maximum of "+plainNumber(u.maximum.value)+
		"; enter it in Moodle's gradebook, if the site allows that, or lower the bonus", u.aboveMaximum(entries))
	return warnings
}

func (u *moodleUpload) describeByHand() string {
	var kept []string
	example := ""
	for _, e := range u.byHand {
		shown, _ := u.shown(e)
		own := "none"
		if e.isGraded {
			own = plainNumber(e.grade)
		}
		kept = append(kept, fmt.Sprintf("%s has %s (gavel has %s)", e.student, plainNumber(shown), own))
		if e.isGraded && example == "" {
			example = fmt.Sprintf(". To have gavel's replace one, add a line like this to the assignment file: "+
				"replace_grades: [{student: %q, grade: %s}]", e.student, plainNumber(shown))
		}
	}
	return "moodle.csv keeps the grades that were set in Moodle by hand: " + strings.Join(kept, ", ") + example
}

// commented lists the students who have a comment, which follows the grade's time.
func (u *moodleUpload) commented(entries []entry) (students []string) {
	w := u.worksheet
	for _, e := range entries {
		if w.gradedColumn != noColumn && w.sheet.cell(e.index, w.gradedColumn+1) != "" {
			students = append(students, e.student)
		}
	}
	return students
}
