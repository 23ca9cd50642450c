package classroom

import (
	"cmp"
	"regexp"
	"slices"
)

// Moodle's names follow its mod/assign/classes/downloader.php. They are the same in every language.
var moodleLayout = &Layout{
	Name: "Moodle",
	LMS:  Moodle,
	// The default group, of all who are in no other, has no number.
	pattern: regexp.MustCompile(`^(?:(?P<name>[^/]*)_(?P<id>\d+)|(?P<id>(?P<name>[^/_]+)))` +
		`_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)$`),
}

// IsForDefaultGroup recognises the name of feedback for Moodle's default group, which its bulk upload passes over.
func IsForDefaultGroup(name string) bool {
	at := moodleLayout.pattern.FindStringSubmatchIndex(name)
	return at != nil && !onlyDigits.MatchString(namedGroups(moodleLayout.pattern, name, at)["id"])
}

// A moodleWorksheet is what a sheet has of Moodle's grading worksheet, which mod/assign/gradingtable.php makes.
// It is known by its form, since its titles are in the site's language.
//
// Its columns are the identifier, the name and the site's identity fields, the status, three dates if anyone has an
// override, perhaps the group and the marker, the grade, its maximum, perhaps the workflow's state, whether the grade
// can be changed, the submission's time, perhaps its text, the grade's time, and perhaps the comment.
type moodleWorksheet struct {
	sheet *sheet
	// students lists the rows that have one.
	students []int
	// maxColumn follows the grade's. It is noColumn for an assignment that has a scale in place of points.
	maxColumn int
	// Any of these may be noColumn. submittedColumn and gradedColumn hold times.
	statusColumn, dueColumn, groupColumn, submittedColumn, gradedColumn int
}

var (
	// identifier is a word of the site's language and a number, such as "Teilnehmer/in101".
	identifier = regexp.MustCompile(`^(\pL\D*?) ?(\d+)$`)
	amount     = regexp.MustCompile(`^\d+([.,]\d+)*$`)
	// timeOrDash is a column of times, in which a dash stands for none.
	timeOrDash  = regexp.MustCompile(`^-$|\d{4}.*\d[:.]\d\d|\d:\d\d.*\d{4}|^\d{5}\.\d+$`)
	twoDecimals = regexp.MustCompile(`^\d+[.,]\d\d$`)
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
	worksheet.students = rows
	worksheet.findTimes()
	worksheet.findStatus()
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

// holdsTimes recognises a column that has nothing but times, dashes and empty cells, and not only the last.
func (w *moodleWorksheet) holdsTimes(column int) bool {
	isTimeOrNone := func(cell string) bool { return cell == "" || timeOrDash.MatchString(cell) }
	return w.sheet.all(w.students, column, isTimeOrNone) && !w.isEmpty(column)
}

func (w *moodleWorksheet) isEmpty(column int) bool {
	return w.sheet.all(w.students, column, func(cell string) bool { return cell == "" })
}

// findTimes finds the two columns of times after the grade. An assignment that takes no uploads has only the second.
func (w *moodleWorksheet) findTimes() {
	s := w.sheet
	w.submittedColumn, w.gradedColumn = s.column("lastmodifiedsubmission"), s.column("lastmodifiedgrade")
	if w.submittedColumn != noColumn || w.gradedColumn != noColumn || w.maxColumn == noColumn {
		return
	}
	var times []int
	for column := w.maxColumn + 2; column < s.width(); column++ {
		if w.holdsTimes(column) {
			times = append(times, column)
		}
	}
	if len(times) == 1 {
		w.gradedColumn = times[0]
	} else if len(times) > 1 {
		w.submittedColumn, w.gradedColumn = times[0], times[1]
	}
}

// findStatus finds the status, and the due date and the group that may stand between it and the grade.
func (w *moodleWorksheet) findStatus() {
	const dates = 3
	grade := max(w.maxColumn-1, w.sheet.column("grade"))
	w.statusColumn, w.dueColumn, w.groupColumn = w.sheet.column(statusTitles...), noColumn, noColumn
	for column := grade - 1; column > 0 && w.statusColumn == noColumn; column-- {
		if w.mayHoldStatuses(column) {
			w.statusColumn = column
		}
	}
	if w.statusColumn == noColumn {
		return
	}
	next := w.statusColumn + 1
	if next+dates <= grade {
		w.dueColumn = next + 1
		next += dates
	}
	if next < grade {
		w.groupColumn = next
	}
}

// mayHoldStatuses recognises a column with Moodle's few statuses, each for rows with a time or for rows without.
func (w *moodleWorksheet) mayHoldStatuses(column int) bool {
	const statuses = 4
	hasTime := map[string]bool{}
	for _, row := range w.students {
		label := statusParts(w.sheet.cell(row, column))[0]
		isTimed := w.submitted(row) != ""
		if wasTimed, seen := hasTime[label]; label == "" || seen && wasTimed != isTimed {
			return false
		}
		hasTime[label] = isTimed
	}
	return len(hasTime) <= statuses && !w.holdsTimes(column)
}

// submitted is a row's time as it is spelt, or "".
func (w *moodleWorksheet) submitted(row int) string {
	if spelt := w.sheet.cell(row, w.submittedColumn); spelt != "-" {
		return spelt
	}
	return ""
}

func (w *moodleWorksheet) complete(row *Row) {
	s := w.sheet
	row.Alias = identifier.FindStringSubmatch(s.cell(row.index, 0))[1]
	row.Participant = w.participant(row.index)
	// Under blind marking the second column is the status.
	if row.Name == "" && w.statusColumn != 1 {
		row.Name = s.cell(row.index, 1)
	}
	row.Group = cmp.Or(row.Group, s.cell(row.index, w.groupColumn))
}

// kindOf knows the identity fields that serve as student numbers, in any language.
func (w *moodleWorksheet) kindOf(column int) columnKind {
	isAddress := func(cell string) bool { return emailAddress.MatchString(cell) }
	switch {
	case slices.Contains(idNumberTitles, fold(w.sheet.title(column))):
		return sureColumn
	case column < w.maxColumn && w.sheet.all(w.students, column, isAddress) && w.isUnique(column):
		return emailColumn
	default:
		return unknownColumn
	}
}

var emailAddress = regexp.MustCompile(`^[^@\s]+@[^@\s]+$`)

// isUnique matters since a site may let accounts share an address.
func (w *moodleWorksheet) isUnique(column int) bool {
	cells := map[string]bool{}
	for _, row := range w.students {
		cells[FoldID(w.sheet.cell(row, column))] = true
	}
	return len(cells) == len(w.students)
}
