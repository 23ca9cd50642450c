package classroom

import (
	"regexp"
	"slices"
	"strings"
)

// Moodle's names follow its mod/assign/classes/downloader.php. They are the same in every language.
var moodleLayout = &Layout{
	Name: "Moodle",
	LMS:  Moodle,
	pattern: regexp.MustCompile(
		`^(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)$`),
}

// A moodleWorksheet is what a sheet has of Moodle's grading worksheet, which mod/assign/gradingtable.php makes.
// It is known by its form, since its titles are in the site's language.
type moodleWorksheet struct {
	sheet *sheet
	// maxColumn follows the grade's. It is noColumn for an assignment that has a scale in place of points.
	maxColumn int
}

var (
	// identifier is a word of the site's language and a number, such as "Teilnehmer/in101".
	identifier = regexp.MustCompile(`^(\pL\D*?) ?(\d+)$`)
	amount     = regexp.MustCompile(`^\d+([.,]\d+)*$`)
	// timeOrDash is a column of times, in which a dash stands for none.
	timeOrDash     = regexp.MustCompile(`^-$|\d{4}.*\d[:.]\d\d|\d:\d\d.*\d{4}|^\d{5}\.\d+$`)
	twoDecimals    = regexp.MustCompile(`^\d+[.,]\d\d$`)
	moodleTitles   = strings.Fields("identifier 식별자")
	maximumTitles  = strings.Fields("maximumgrade 최고성적 최대성적")
	submittedTitle = "lastmodifiedsubmission"
)

// findMoodleWorksheet returns nil for any other sheet.
func findMoodleWorksheet(s *sheet) *moodleWorksheet {
	worksheet := &moodleWorksheet{sheet: s}
	all := s.body()
	rows := slices.DeleteFunc(slices.Clone(all), func(row int) bool { return !worksheet.isStudent(row) })
	// Somebody may have added a row of totals.
	if len(rows) == 0 || len(rows) < len(all)-1 {
		return nil
	}
	worksheet.maxColumn = findMoodleMaximum(s, rows)
	if worksheet.maxColumn == noColumn && s.column(moodleTitles...) != 0 {
		return nil
	}
	return worksheet
}

func (w *moodleWorksheet) isStudent(row int) bool {
	return identifier.MatchString(w.sheet.cell(row, 0))
}

func (s *sheet) all(rows []int, column int, holds func(cell string) bool) bool {
	return !slices.ContainsFunc(rows, func(row int) bool { return !holds(s.cell(row, column)) })
}

// findMoodleMaximum looks from the right, since the grade, which comes just before, may be the same for all too.
func findMoodleMaximum(s *sheet, rows []int) int {
	if titled := s.column(maximumTitles...); titled > 1 {
		return titled
	}
	isGrade := func(cell string) bool { return cell == "" || cell == "-" || amount.MatchString(cell) }
	timeFollows := false
	for column := s.width() - 1; column > 1; column-- {
		first := s.cell(rows[0], column)
		isConstant := amount.MatchString(first) && s.all(rows, column, func(cell string) bool { return cell == first })
		hasRoomAfter := column <= s.width()-3
		looksLikeMoodles := timeFollows || twoDecimals.MatchString(first)
		if isConstant && hasRoomAfter && looksLikeMoodles && s.all(rows, column-1, isGrade) {
			return column
		}
		timeFollows = timeFollows || s.all(rows, column, timeOrDash.MatchString)
	}
	return noColumn
}

// participant is the id that the download has for a row's student.
func (w *moodleWorksheet) participant(row int) string {
	return identifier.FindStringSubmatch(w.sheet.cell(row, 0))[2]
}

func (w *moodleWorksheet) complete(row *Row) {
	s := w.sheet
	row.Alias = identifier.FindStringSubmatch(s.cell(row.index, 0))[1]
	// Under blind marking the second column is the status, which has the form "Submitted for grading - …".
	if row.Name == "" && s.column("status") != 1 {
		row.Name = s.cell(row.index, 1)
	}
	if submitted := s.cell(row.index, w.submittedColumn(row.index)); submitted != "-" {
		row.Submitted = submitted
	}
}

// submittedColumn is the first of the two columns of times. A marking workflow puts further ones before it.
func (w *moodleWorksheet) submittedColumn(row int) int {
	s := w.sheet
	if titled := s.column(submittedTitle); titled != noColumn || w.maxColumn == noColumn {
		return titled
	}
	for column := w.maxColumn + 2; column < s.width(); column++ {
		if timeOrDash.MatchString(s.cell(row, column)) {
			return column
		}
	}
	return noColumn
}

func (w *moodleWorksheet) gradebook(firstRow int) (*Gradebook, error) {
	maximum := parseMaximum(w.sheet.cell(firstRow, w.maxColumn))
	if maximum.value <= 0 {
		return nil, &NotWritable{Reason: "it looks like Moodle's grading worksheet, but has no maximum grade; " +
			"give the assignment points in place of a scale, and download it again"}
	}
	return &Gradebook{LMS: Moodle, column: w.maxColumn - 1, maximum: maximum}, nil
}
