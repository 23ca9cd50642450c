package classroom

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// The titles of columns, folded, each list in order of preference.
var (
	// sureTitles can only be over student numbers.
	sureTitles = strings.Fields("sisuserid studentnumber studentid studentno idnumber orgdefinedid 학번 id번호")
	// vagueTitles may as well be over the rows' own numbers, or an LMS's ids.
	vagueTitles = strings.Fields("number id no 번호")
	loginTitles = strings.Fields("username userid sisloginid login 아이디")
	// otherIDTitles are over ids that are never a student's number.
	otherIDTitles = strings.Fields("github githubusername emailaddress email 이메일주소 이메일 identifier 식별자")
	nameTitles    = strings.Fields("name fullname studentname student 이름 성명")
	givenTitles   = strings.Fields("firstname givenname")
	familyTitles  = strings.Fields("lastname surname familyname")
	groupTitles   = strings.Fields("group groupname team 그룹 모둠 조 팀")

	numberTitles = slices.Concat(sureTitles, vagueTitles, loginTitles)
	idTitles     = slices.Concat(numberTitles, otherIDTitles)
	rosterTitles = slices.Concat(idTitles, nameTitles, givenTitles, familyTitles)
)

// Roster is a list of students. It may also be a gradebook.
type Roster struct {
	Rows []Row
	// Columns are those that may hold ids, with the likeliest to hold student numbers first.
	Columns []*IDColumn
	sheet   *sheet
	canvas  *canvasExport
	moodle  *moodleWorksheet
	// hasFormerNumbers says that students keep the numbers that an older gavel gave them.
	hasFormerNumbers bool
}

// Row is one student of a roster.
type Row struct {
	Name  string
	Group string
	// IsTest marks Canvas's Test Student, who belongs to the class only with work of its own.
	IsTest bool
	// Participant and Submission are set only in Moodle's worksheet. The first is the student's id in the download.
	Participant string
	Submission  *Submission
	// Alias is the word that Moodle has in place of a name, under blind marking.
	Alias    string
	Position fault.Position
	// index is the row's place in the sheet.
	index int
}

// An IDColumn is a column in which an upload's id may be found.
type IDColumn struct {
	Title string
	// IDs has an entry for each of the roster's rows.
	IDs []string
	// formerIDs are the student numbers that an older gavel took from it: "" if none, and with Brightspace's mark.
	formerIDs []string
	kind      columnKind
	rows      map[string][]int
}

// A columnKind says what a column's title, or its content, tells of it.
type columnKind int

const (
	sureColumn columnKind = iota
	vagueColumn
	loginColumn
	// emailColumn is in Moodle's worksheet, whose own ids change with each assignment.
	emailColumn
	// lmsColumn holds the LMS's own ids, in its own export.
	lmsColumn
	otherIDColumn
	// countingColumn only numbers the rows, from 1.
	countingColumn
	unknownColumn
)

// HoldsIDs reports whether the column is known to hold ids, whatever the uploads are called.
func (c *IDColumn) HoldsIDs() bool { return c.kind <= otherIDColumn }

// ColumnOf is the column of an LMS's own ids, if the roster is that LMS's export, or else nil.
func (r *Roster) ColumnOf(lms LMS) *IDColumn {
	isExport := lms == Canvas && r.canvas != nil || lms == Moodle && r.moodle != nil
	for _, c := range r.Columns {
		if isExport && c.kind == lmsColumn {
			return c
		}
	}
	return nil
}

// Find lists the rows that have an id.
func (c *IDColumn) Find(id string) []int { return c.rows[FoldID(id)] }

// FoldID ignores letter case, and the leading zeros that a spreadsheet drops.
func FoldID(id string) string {
	id = strings.ToLower(id)
	if trimmed := strings.TrimLeft(id, "0"); trimmed != "" {
		return trimmed
	}
	return id
}

// FoldName ignores letter case, accents, spacing and punctuation.
func FoldName(name string) string {
	isAccent := func(r rune) bool { return unicode.Is(unicode.Mn, r) }
	return fold(string(slices.DeleteFunc([]rune(norm.NFD.String(name)), isAccent)))
}

// ReadRoster reads a list of students, Canvas's gradebook export, or Moodle's grading worksheet.
func ReadRoster(file string, encoding text.Encoding) (*Roster, error) {
	s, err := readSheet(file, encoding, func(title string) bool { return slices.Contains(rosterTitles, title) })
	if err != nil {
		return nil, err
	}
	return newRoster(s)
}

func newRoster(s *sheet) (*Roster, error) {
	r := &Roster{sheet: s, canvas: findCanvasExport(s), moodle: findMoodleWorksheet(s)}
	for _, index := range s.body() {
		if r.isStudent(index) {
			r.Rows = append(r.Rows, r.readRow(index))
		}
	}
	if len(r.Rows) == 0 {
		return nil, s.errorf(s.header, "no students are listed below this row of titles; add a row for each")
	}
	if r.moodle != nil {
		r.moodle.addSubmissions(r.Rows)
	}
	r.readColumns()
	return r, nil
}

// isStudent passes over the rows of an LMS's export that list nobody.
func (r *Roster) isStudent(row int) bool {
	switch {
	case r.moodle != nil:
		return r.moodle.isStudent(row)
	case r.canvas != nil:
		return r.canvas.isStudent(row)
	default:
		return true
	}
}

func (r *Roster) readRow(index int) Row {
	s := r.sheet
	given := s.cell(index, s.column(givenTitles...))
	family := s.cell(index, s.column(familyTitles...))
	row := Row{
		Name:     cmp.Or(s.cell(index, s.column(nameTitles...)), strings.TrimSpace(given+" "+family)),
		Group:    s.cell(index, s.column(groupTitles...)),
		Position: s.at(index),
		index:    index,
	}
	switch {
	case r.moodle != nil:
		r.moodle.complete(&row)
	case r.canvas != nil:
		row.Name = r.canvas.name(index)
		row.IsTest = r.canvas.isTestStudent(index)
	}
	return row
}

func (r *Roster) readColumns() {
	s := r.sheet
	for column := range s.width() {
		if r.moodle != nil && column == 0 {
			r.addColumn(column, lmsColumn, r.moodle.participant)
			continue
		}
		kind := r.kindOf(column)
		if kind == unknownColumn && (r.canvas != nil || r.moodle != nil || isAboutPerson(fold(s.title(column)))) {
			continue
		}
		r.addColumn(column, kind, func(row int) string { return s.id(row, column) })
	}
	slices.SortStableFunc(r.Columns, func(a, b *IDColumn) int {
		return cmp.Or(
			cmp.Compare(r.preference(a), r.preference(b)),
			cmp.Compare(slices.Index(idTitles, fold(a.Title)), slices.Index(idTitles, fold(b.Title))),
		)
	})
}

// preference is lowest for the likeliest student numbers. Canvas's ID comes before its logins, and Moodle's last.
func (r *Roster) preference(c *IDColumn) columnKind {
	if c.kind == lmsColumn && r.canvas != nil {
		return vagueColumn
	}
	return c.kind
}

func (r *Roster) kindOf(column int) columnKind {
	byTitle := kindOfTitle(fold(r.sheet.title(column)))
	switch {
	case r.canvas != nil && column == r.canvas.idColumn:
		return lmsColumn
	case r.moodle != nil:
		return min(byTitle, r.moodle.kindOf(column))
	default:
		return byTitle
	}
}

func kindOfTitle(title string) columnKind {
	switch {
	case slices.Contains(sureTitles, title):
		return sureColumn
	case slices.Contains(vagueTitles, title):
		return vagueColumn
	case slices.Contains(loginTitles, title):
		return loginColumn
	case slices.Contains(otherIDTitles, title):
		return otherIDColumn
	default:
		return unknownColumn
	}
}

func isAboutPerson(title string) bool {
	return slices.Contains(slices.Concat(nameTitles, givenTitles, familyTitles, groupTitles), title)
}

func (r *Roster) addColumn(column int, kind columnKind, idIn func(row int) string) {
	c := &IDColumn{Title: r.sheet.title(column), kind: kind, rows: map[string][]int{}}
	counts := true
	isMarked := isBrightspaceExport(r.sheet)
	gaveNumbers := kind == lmsColumn || kind == kindOfTitle(fold(c.Title))
	c.formerIDs = make([]string, len(r.Rows))
	for i, row := range r.Rows {
		id := idIn(row.index)
		if gaveNumbers {
			c.formerIDs[i] = id
		}
		if isMarked {
			id = strings.TrimPrefix(id, brightspaceMark)
		}
		c.IDs = append(c.IDs, id)
		counts = counts && id == strconv.Itoa(i+1)
		if id == "" {
			continue
		}
		c.rows[FoldID(id)] = append(c.rows[FoldID(id)], i)
		if user, _, isAddress := strings.Cut(id, "@"); isAddress {
			c.rows[FoldID(user)] = append(c.rows[FoldID(user)], i)
		}
	}
	if counts && kind == vagueColumn {
		c.kind = countingColumn
	}
	// A column of sections or years tells no student from another.
	if kind != unknownColumn || 2*len(c.rows) > len(r.Rows) {
		r.Columns = append(r.Columns, c)
	}
}

// Numbers gives each row its student number, which is "" for a row that lists nobody.
// matched, if not nil, is the column that students' own names for their uploads match.
func (r *Roster) Numbers(matched *IDColumn) ([]string, error) {
	columns := r.numberColumns(matched)
	if len(columns) == 0 {
		return nil, r.sheet.errorf(r.sheet.header,
			"no column is titled as student numbers, or matches the uploads; title one Student number, ID or 학번")
	}
	numbers := make([]string, len(r.Rows))
	first := map[string]int{}
	for i, row := range r.Rows {
		for _, c := range columns {
			numbers[i] = cmp.Or(numbers[i], r.numberIn(c, i))
		}
		earlier, isRepeated := first[FoldID(numbers[i])]
		switch {
		case numbers[i] == "" && row.Name == "":
		case numbers[i] == "":
			return nil, r.sheet.errorf(row.index, "%s has no student number; add it, or remove the row", row.Name)
		case mangled.MatchString(numbers[i]):
			return nil, r.sheet.errorf(row.index,
				"a spreadsheet has shortened this student number to %s; export the list again", numbers[i])
		case !isRepeated:
			first[FoldID(numbers[i])] = i
		case r.Rows[earlier].Name == row.Name:
			numbers[i] = numbers[earlier]
		default:
			return nil, r.sheet.errorf(row.index, "the number %s is also on line %d; correct one of the two",
				numbers[i], r.Rows[earlier].Position.Line)
		}
	}
	return numbers, nil
}

// numberColumns lists where to look for a row's number, in order.
func (r *Roster) numberColumns(matched *IDColumn) (columns []*IDColumn) {
	var counting *IDColumn
	for _, c := range r.Columns {
		if c.kind <= lmsColumn {
			columns = append(columns, c)
		} else if c.kind == countingColumn {
			counting = cmp.Or(counting, c)
		}
	}
	// An LMS's export has the same numbers whatever the uploads are called, as its gradebook needs.
	isSure := len(columns) > 0 && columns[0].kind == sureColumn || r.canvas != nil || r.moodle != nil
	mayBeNumbers := matched != nil && matched.kind != loginColumn && matched.kind != otherIDColumn
	switch {
	case mayBeNumbers && !isSure:
		return []*IDColumn{matched}
	case len(columns) == 0 && cmp.Or(counting, matched) != nil:
		return []*IDColumn{cmp.Or(counting, matched)}
	default:
		return columns
	}
}

// EncodingNote says how a roster that is not Unicode was read, or is "".
func (r *Roster) EncodingNote() string { return r.sheet.encodingNote }

// File is the roster's path.
func (r *Roster) File() string { return r.sheet.file }

// Column has each row's cell under a title, in any letter case.
func (r *Roster) Column(title string) (cells []string, err error) {
	column := r.sheet.column(fold(title))
	if column == noColumn {
		return nil, fault.In(r.File()).Errorf("it has no column %q; %s", title, text.Suggest(title, r.sheet.rows[r.sheet.header]))
	}
	for _, row := range r.Rows {
		cells = append(cells, r.sheet.id(row.index, column))
	}
	return cells, nil
}
