package classroom

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Canvas's names follow its lib/content_zipper.rb. Older versions mark late work in lower case.
var canvasLayout = &Layout{
	Name: "Canvas",
	LMS:  Canvas,
	pattern: regexp.MustCompile(`^(?:(?P<late>LATE_|late_)?anon_(?P<id>[A-Za-z0-9]+)` +
		`|(?P<name>[^/A-Z. -]*?)_(?P<late>LATE_|late_)?(?P<id>\d+))` +
		`_(?:(?P<attempt>\d+)_(?P<file>.+)|(?P<file>(?:text|link)\.html))$`),
	refine: refineCanvas,
}

// A quiz's names follow Canvas's app/models/quizzes/quiz_submission_zipper.rb.
var canvasQuizLayout = &Layout{
	Name: "a Canvas quiz",
	LMS:  Canvas,
	pattern: regexp.MustCompile(
		`^(?P<name>[-\w]*?)(?P<id>\d+)_(?P<folder>question_\d+)_(?P<attempt>\d+)_(?P<file>.+)$`),
	refine: refineCanvasQuiz,
}

var (
	// numberedGroup is the other reading of a name: "team_1", then the user, the file's id and its name.
	numberedGroup = regexp.MustCompile(`^(\d+)_(.+)$`)
	// resent is how Canvas renames a file that is sent again.
	resent = regexp.MustCompile(`^([^/]+)-(\d+)(\.[\w.]+)(/.*)?$`)
	// resentOften is how it renames one once it has run out of numbers.
	resentOften = regexp.MustCompile(`^([^/]+)-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(\.[\w.]+)?(/.*)?$`)
)

func refineCanvas(uploads []Upload, isKnown func(id string) bool) {
	// These are the users, and the size of a file's id, of the names that have only one reading.
	plainUsers := map[string]bool{}
	plainLength := 0
	for _, u := range uploads {
		if u.ID != "" && !numberedGroup.MatchString(u.Name) {
			plainUsers[u.ID] = true
			plainLength = len(u.Attempt)
		}
	}
	for i := range uploads {
		u := &uploads[i]
		u.OnTime = u.ID != "" && !u.Late
		rest := numberedGroup.FindStringSubmatch(u.Name)
		if rest != nil && !u.Late && !plainUsers[u.ID] && isNumberedGroup(*u, rest[1], plainLength, isKnown) {
			u.Student += "_" + u.ID
			u.ID = u.Attempt
			u.Attempt = rest[1]
			u.Name = rest[2]
			u.Prefix += rest[1] + "_"
		}
		u.dropResentNumber()
	}
}

// isNumberedGroup tells team_1_101_5001_main.py from sample_101_5001_2206_main.py. third is the third number.
func isNumberedGroup(u Upload, third string, fileIDLength int, isKnown func(string) bool) bool {
	if isKnown(u.ID) != isKnown(u.Attempt) {
		return isKnown(u.Attempt)
	}
	// Groups have small numbers, and a site has more files than users.
	const groupDigits = 2
	user, _ := strconv.Atoi(u.Attempt)
	file, _ := strconv.Atoi(third)
	fitsOtherFiles := fileIDLength == 0 || len(third) <= fileIDLength+1
	return len(u.ID) <= groupDigits && user < file && fitsOtherFiles
}

// refineCanvasQuiz parts the user's id from a name that ends in digits, where the roster tells how.
func refineCanvasQuiz(uploads []Upload, isKnown func(id string) bool) {
	for i := range uploads {
		u := &uploads[i]
		for cut := range len(u.ID) {
			if id := u.ID[cut:]; id[0] != '0' && isKnown(id) {
				u.Student += u.ID[:cut]
				u.ID = id
				break
			}
		}
		u.dropResentNumber()
	}
}

// dropResentNumber gives an attachment its first name back. It may be that the number was the student's own.
func (u *Upload) dropResentNumber() {
	if parts := resentOften.FindStringSubmatch(u.Name); parts != nil {
		u.Name = parts[1] + parts[2] + parts[3]
	} else if parts := resent.FindStringSubmatch(u.Name); parts != nil {
		u.NumberedName = u.Name
		u.Name = parts[1] + parts[3] + parts[4]
	}
}

// A canvasExport is what a sheet has of Canvas's gradebook.
type canvasExport struct {
	sheet      *sheet
	idColumn   int
	nameColumn int
	// pointsRow gives each assignment's maximum. It is noRow if somebody has deleted it.
	pointsRow   int
	assignments []int
}

const noRow = -1

var (
	canvasAssignment = regexp.MustCompile(` \(\d+\)$`)
	// canvasIdentities are the titles by which Canvas's importer knows a student.
	canvasIdentities = strings.Fields(
		"student firstname lastname id sisuserid sisloginid integrationid rootaccount section")
)

// findCanvasExport returns nil for any other sheet.
func findCanvasExport(s *sheet) *canvasExport {
	export := &canvasExport{sheet: s, idColumn: s.column("id"), pointsRow: noRow}
	export.nameColumn = max(0, s.column("student"))
	for column := range s.width() {
		if canvasAssignment.MatchString(s.title(column)) {
			export.assignments = append(export.assignments, column)
		}
	}
	// The row's label may be in the site's language. It stands above the students, and has no id.
	for _, row := range s.body() {
		if s.cell(row, export.idColumn) != "" {
			break
		}
		if s.cell(row, export.nameColumn) != "" {
			export.pointsRow = row
		}
	}
	isLabelled := export.pointsRow != noRow && fold(s.cell(export.pointsRow, export.nameColumn)) == "pointspossible"
	if export.idColumn == noColumn || !isLabelled && len(export.assignments) == 0 {
		return nil
	}
	return export
}

// isStudent passes over the maxima, and the row that says how each column is posted.
func (c *canvasExport) isStudent(row int) bool {
	return row > c.pointsRow && c.name(row) != ""
}

// name is in one column, or in LastName and FirstName if the export was set to split it.
func (c *canvasExport) name(row int) string {
	s := c.sheet
	if given := s.column(givenTitles...); given != noColumn && s.column("student") == noColumn {
		return strings.TrimSpace(s.cell(row, given) + " " + s.cell(row, s.column(familyTitles...)))
	}
	return s.cell(row, c.nameColumn)
}

// testLogin is the hash that Canvas gives its Test Student for a login, in any language.
var testLogin = regexp.MustCompile(`^[\da-f]{40}$`)

// isTestStudent recognises the account behind Canvas's Student View.
func (c *canvasExport) isTestStudent(row int) bool {
	s := c.sheet
	isNamed := slices.Contains([]string{"studenttest", "teststudent"}, fold(c.name(row)))
	hasLogin := testLogin.MatchString(s.cell(row, s.column("sisloginid")))
	return (isNamed || hasLogin) && s.cell(row, s.column("sisuserid")) == ""
}

// gradebook finds the column named, or the only one there is.
func (c *canvasExport) gradebook(name string) (*Gradebook, error) {
	s := c.sheet
	if c.pointsRow == noRow {
		return nil, &NotWritable{
			Reason: "it looks like Canvas's gradebook, but has no Points Possible row; export it again",
		}
	}
	column, err := s.chooseColumn(c.assignments, name, canvasAssignment)
	if err != nil {
		return nil, err
	}
	book := &Gradebook{LMS: Canvas, column: column, maximum: parseMaximum(s.cell(c.pointsRow, column))}
	if book.maximum.value <= 0 {
		return nil, s.errorf(c.pointsRow, "%s has no points possible; set them in Canvas, and export again",
			s.title(book.column))
	}
	// Canvas sets every column that an upload holds, so any other assignment's would undo newer grades.
	for column := range s.width() {
		if column == c.nameColumn || column == book.column || slices.Contains(canvasIdentities, fold(s.title(column))) {
			book.kept = append(book.kept, column)
		}
	}
	return book, nil
}

// fillCanvas writes the export again. The cell of a student who has no grade, or is excused, stays as it was.
func (g *Gradebook) fillCanvas(entries []entry) Filled {
	s := g.roster.sheet
	rows := slices.Clone(s.rows)
	for _, e := range entries {
		if e.isGraded && !strings.EqualFold(s.cell(e.index, g.column), "EX") {
			rows[e.index] = g.rowWith(e)
		}
	}
	return Filled{Data: formatCSV(g.keptCells(rows[s.header:]), s.comma)}
}
