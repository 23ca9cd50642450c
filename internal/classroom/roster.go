package classroom

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/fault"
)

// The titles of columns, folded.
var (
	numberTitles = strings.Fields("sisuserid studentnumber studentid studentno idnumber 학번 id번호 number id username userid sisloginid login 아이디")
	otherTitles  = strings.Fields("id sisloginid username userid login github githubusername emailaddress email 이메일주소 이메일 아이디")
	nameTitles   = strings.Fields("name fullname studentname student 이름 성명")
	moodleTitles = strings.Fields("identifier 식별자 id")
	timeTitles   = strings.Fields("time submitted submittedat submissiontime date timestamp 제출시각 제출시간 제출일시")
)

// Student is one row of a roster.
type Student struct {
	// Number is the student number, or else the LMS's id.
	Number, Name string
	// Submitted is the time that Moodle's worksheet gives, as it is spelt, or "".
	Submitted string
	Position  fault.Position
	row       int
}

// Roster is a list of students. It may also be a gradebook.
type Roster struct {
	Students []*Student
	sheet    *sheet
	// byID and byName go by folded text. Numbers come before other ids.
	byNumber, byID, byName map[string][]*Student
	// pointsRow is Canvas's "Points Possible" row, and maxColumn Moodle's "Maximum grade" column, or -1.
	pointsRow, maxColumn int
}

var (
	participant  = regexp.MustCompile(`^\pL[\pL ]*?(\d+)$`)
	yearAndClock = regexp.MustCompile(`\d{4}.*\d:\d\d`)
	twoDecimals  = regexp.MustCompile(`^\d+[.,]\d\d$`)
	// A spreadsheet turns a long number into this, and its last digits are lost.
	mangled = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
)

// ReadRoster reads a list of students, Canvas's gradebook export, or Moodle's grading worksheet.
func ReadRoster(file string) (*Roster, error) {
	s, err := readSheet(file, asShown, func(title string) bool {
		return slices.Contains(numberTitles, title) || slices.Contains(moodleTitles, title)
	})
	if err != nil {
		return nil, err
	}
	r := &Roster{sheet: s, byNumber: map[string][]*Student{}, byID: map[string][]*Student{}, byName: map[string][]*Student{}, pointsRow: -1}
	unknown := s.header < 0
	if s.header = max(s.header, 0); len(s.rows) > 0 {
		r.maxColumn = s.moodleMaximum()
	}
	if len(s.rows) == 0 || unknown && r.maxColumn < 0 {
		return nil, fault.In(file).Errorf("no column is titled as student numbers; title one Student number, ID or 학번")
	}
	for _, row := range s.body() {
		if err := r.add(row); err != nil {
			return nil, err
		}
	}
	if len(r.Students) == 0 {
		return nil, fault.In(file).Errorf("it lists no students; add a row for each")
	}
	return r, nil
}

// moodleMaximum knows Moodle's worksheet by its form, since its titles are in the site's language.
func (s *sheet) moodleMaximum() int {
	rows := s.body()
	all := func(column int, holds func(string) bool) bool {
		return len(rows) > 0 && !slices.ContainsFunc(rows, func(row int) bool { return !holds(s.cell(row, column)) })
	}
	if all(0, participant.MatchString) {
		// The grade comes just before the maximum, and may be the same for all too.
		for column := len(s.rows[s.header]) - 3; column > 1; column-- {
			if all(column, func(cell string) bool { return twoDecimals.MatchString(cell) && cell == s.cell(rows[0], column) }) {
				return column
			}
		}
	}
	return -1
}

func (r *Roster) add(row int) error {
	s := r.sheet
	if fold(s.cell(row, 0)) == "pointspossible" {
		r.pointsRow = row
		return nil
	}
	student := &Student{Name: s.cell(row, s.column(nameTitles...)), Position: s.at(row), row: row}
	student.Name = cmp.Or(student.Name, strings.TrimSpace(s.cell(row, s.column("firstname"))+" "+s.cell(row, s.column("lastname", "surname"))))
	var ids []string
	for _, title := range numberTitles {
		if column := s.column(title); column != 0 || r.maxColumn < 0 {
			student.Number = cmp.Or(student.Number, s.cell(row, column))
		}
	}
	for _, title := range otherTitles {
		ids = append(ids, strings.Split(s.cell(row, s.column(title)), "@")[0])
	}
	if r.maxColumn >= 0 {
		id := participant.FindStringSubmatch(s.cell(row, 0))[1]
		ids, student.Number, student.Name = append(ids, id), cmp.Or(student.Number, id), cmp.Or(student.Name, s.cell(row, 1))
		// Marking workflows put further columns before the submission's time, which is the first of two.
		for column := r.maxColumn + 2; column < len(s.rows[row]) && s.cell(row, column) != "-" && student.Submitted == ""; column++ {
			if cell := s.cell(row, column); yearAndClock.MatchString(cell) {
				student.Submitted = cell
			}
		}
	}
	switch earlier := r.byNumber[foldID(student.Number)]; {
	case student.Number == "" && student.Name == "":
		return nil // Canvas has a row that says how each column is posted.
	case student.Number == "":
		return s.at(row).Errorf("%s has no student number; add it, or remove the row", student.Name)
	case mangled.MatchString(student.Number):
		return s.at(row).Errorf("a spreadsheet has shortened this student number to %s; export the list again", student.Number)
	case earlier != nil && earlier[0].Name == student.Name:
		return nil
	case earlier != nil:
		return s.at(row).Errorf("the number %s is also on line %d; correct one of the two", student.Number, earlier[0].Position.Line)
	}
	r.Students = append(r.Students, student)
	index := func(in map[string][]*Student, key string) {
		if key != "" && !slices.Contains(in[key], student) {
			in[key] = append(in[key], student)
		}
	}
	index(r.byNumber, foldID(student.Number))
	index(r.byName, fold(student.Name))
	for _, id := range ids {
		index(r.byID, foldID(id))
	}
	return nil
}

// foldID ignores letter case, and the leading zeros that a spreadsheet drops.
func foldID(id string) string { return strings.TrimLeft(strings.ToLower(id), "0") }

var idParts = regexp.MustCompile(`[A-Za-z0-9]{5,}|\d{5,}`)

// Find lists the students that an upload could belong to: by an id, else by a
// student number inside its id, else by name. byName says that only the name matched.
func (r *Roster) Find(id, name string, fromLMS bool) (students []*Student, byName bool) {
	order := []map[string][]*Student{r.byNumber, r.byID}
	if fromLMS {
		slices.Reverse(order)
	}
	for _, index := range order {
		if found := index[foldID(id)]; found != nil && (!fromLMS || r.couldBe(found[0], name)) {
			return found, false
		}
	}
	for _, part := range idParts.FindAllString(id+" "+name, -1) {
		if found := r.byNumber[foldID(part)]; found != nil && !slices.Contains(students, found[0]) {
			students = append(students, found[0])
		}
	}
	if students != nil {
		return students, false
	}
	return r.byName[fold(cmp.Or(name, id))], true
}

// couldBe guards against an LMS's id that only happens to be a student's, as a group's may.
func (r *Roster) couldBe(s *Student, name string) bool {
	// Blind marking gives the word of the identifier in place of a name.
	anonymous := r.maxColumn >= 0 && strings.HasPrefix(fold(r.sheet.cell(s.row, 0)), fold(name))
	return name == "" || s.Name == "" || anonymous || slices.ContainsFunc(strings.Fields(s.Name), func(part string) bool {
		return fold(part) != "" && strings.Contains(fold(name), fold(part))
	})
}

// Times says when work was handed in.
type Times map[TimeKey]time.Time

// TimeKey names a student's work on one problem or, with no Problem, on all.
type TimeKey struct {
	Student string
	Problem string
}

// Of finds the time of a student's work on a problem.
func (t Times) Of(student, problem string) (at time.Time, found bool) {
	if at, found := t[TimeKey{Student: student, Problem: problem}]; found {
		return at, true
	}
	at, found = t[TimeKey{Student: student}]
	return at, found
}

// ReadTimes reads a sheet of when each student handed in. Of several times, the latest counts.
func ReadTimes(file string, zone *time.Location) (Times, error) {
	s, err := readSheet(file, asStored, func(title string) bool { return slices.Contains(timeTitles, title) })
	if err != nil {
		return nil, err
	}
	if s.header < 0 || s.column(append(numberTitles, "student")...) < 0 {
		return nil, fault.In(file).Errorf("it needs columns titled Student and Time, and may have Problem")
	}
	times := Times{}
	for _, row := range s.body() {
		at, err := ParseTime(s.cell(row, s.column(timeTitles...)), zone)
		if err != nil {
			return nil, s.at(row).Errorf("%w", err)
		}
		key := TimeKey{
			Student: s.cell(row, s.column(append(numberTitles, "student")...)),
			Problem: s.cell(row, s.column("problem", "문제")),
		}
		if at.After(times[key]) {
			times[key] = at
		}
	}
	return times, nil
}
