package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// MarkingSources are what the marking page needs besides the results.
type MarkingSources struct {
	PageNames []string
	// Sheets holds the paths of the sheets of marks, and Rows what is in them.
	Sheets []string
	Rows   []result.MarkRow
	// Unread has, by a sheet's path, the columns that Rows lacks.
	Unread  map[string][]string
	History []result.PlaceHistory
	// SheetOf has each student's share of the class, as a place in Sheets.
	SheetOf map[string]int
	// GroupOf lists the students who handed in some work together, or is nil.
	GroupOf func(student, problem string) []string
	// VersionOf names a student's source for one problem, or with "" for all of them.
	VersionOf func(results result.Row, problem string) result.SourceVersion
}

// markingData is the type Grading in pages/marks.js.
type markingData struct {
	// Revision differs between two gradings if anything else here does.
	Revision content.Digest      `json:"revision"`
	Columns  []string            `json:"columns"`
	Rubric   []result.RubricItem `json:"rubric"`
	Sheets   []string            `json:"sheets"`
	Rows     []markingRow        `json:"rows"`
	Unread   map[string][]string `json:"unread"`
	History  []markingHistory    `json:"history"`
	Students []markingStudent    `json:"students"`
	Problems []markingProblem    `json:"problems"`
}

type markingRow struct {
	result.MarkRow
	ID    string `json:"id"`
	Sheet string `json:"sheet"`
	// At hides the row's own, which holds a whole path.
	At *int `json:"at,omitempty"`
}

// markingHistory is what the gradings have read at one place.
type markingHistory struct {
	result.MarkPlace
	Seen []string `json:"seen"`
	// Lost is what the place held before it came into question, and nil if it is not in question.
	Lost []result.MarkVersion `json:"lost"`
}

type markingStudent struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Page string `json:"page"`
	// Alias is a number that tells nothing of the id.
	Alias int `json:"alias"`
	// Sheet is the one whose assistant is to mark the student.
	Sheet string `json:"sheet"`
	// Versions has the source's version for each problem, and under "" for all of them.
	Versions map[string]result.SourceVersion `json:"versions"`
	// Excused lists the items that need no mark, since nothing came for them.
	Excused []string `json:"excused"`
	// Partners has, under the same keys as Versions, the others who handed in that work.
	Partners map[string][]string `json:"partners"`
	// OtherFiles are those that no program holds, such as a report.
	OtherFiles []string `json:"other_files"`
}

type markingProblem struct {
	ID     string         `json:"id"`
	Groups []markingGroup `json:"groups"`
}

// A markingGroup is the students whose programs fail in the same way.
type markingGroup struct {
	Label string `json:"label"`
	// IsAlike says that one comment can serve them all.
	IsAlike bool `json:"is_alike"`
	// Students holds places in the list of students.
	Students []int `json:"students"`
	rank     int
}

// Marking writes the page in which the staff mark.
func (s *Site) Marking(w io.Writer, from MarkingSources) error {
	data := markingData{
		Unread:  map[string][]string{},
		History: showHistory(from.History),
		Columns: markTitles,
		Rubric:  append([]result.RubricItem{}, s.class.Rubric...),
		Rows:    []markingRow{},
	}
	names := sheetNames(from.Sheets)
	for _, sheet := range from.Sheets {
		data.Sheets = append(data.Sheets, names[sheet])
		data.Unread[names[sheet]] = from.Unread[sheet]
	}
	for _, row := range from.Rows {
		data.Rows = append(data.Rows, markingRow{MarkRow: row, ID: row.ID(), Sheet: names[row.At.File]})
	}
	data.Students = s.markingStudents(from)
	for i, student := range data.Students {
		if share, isDealt := from.SheetOf[student.ID]; isDealt {
			data.Students[i].Sheet = data.Sheets[share]
		}
	}
	for place, id := range s.class.Problems {
		data.Problems = append(data.Problems, markingProblem{ID: id, Groups: groupByMistake(s.class, place, data.Students)})
	}
	data.Revision = content.Key(data)
	return s.forStaff.ExecuteTemplate(w, "marking", struct {
		Heading heading
		Data    markingData
	}{Heading: s.heading(), Data: data})
}

func showHistory(places []result.PlaceHistory) []markingHistory {
	shown := []markingHistory{}
	for _, place := range places {
		history := markingHistory{MarkPlace: place.MarkPlace, Seen: slices.Concat(place.Seen, place.Doubted)}
		if place.Questioned {
			history.Lost = place.Accepted
		}
		shown = append(shown, history)
	}
	return shown
}

// sheetNames gives each sheet its file's name, with its folder's if two have the same.
func sheetNames(paths []string) map[string]string {
	names := map[string]string{}
	for _, path := range paths {
		name := filepath.Base(path)
		isNamesake := func(other string) bool { return other != path && filepath.Base(other) == name }
		if slices.ContainsFunc(paths, isNamesake) {
			name = filepath.Base(filepath.Dir(path)) + "/" + name
		}
		names[path] = name
	}
	return names
}

func (s *Site) markingStudents(from MarkingSources) []markingStudent {
	students := []markingStudent{}
	var shuffled []content.Digest
	otherFiles := map[string][]string{}
	for _, file := range s.class.Files {
		const mostNamed = 10
		if file.Decision != result.FileGraded && len(otherFiles[file.Student]) < mostNamed {
			otherFiles[file.Student] = append(otherFiles[file.Student], text.SafeLine(file.Path))
		}
	}
	for i, record := range s.class.Records() {
		student := markingStudent{
			ID:         record.Student,
			Name:       record.Name,
			Page:       from.PageNames[i],
			Versions:   map[string]result.SourceVersion{},
			Excused:    []string{},
			Partners:   partnersOf(record.Student, s.class.Problems, from),
			OtherFiles: append([]string{}, otherFiles[record.Student]...),
		}
		for _, problem := range append([]string{""}, s.class.Problems...) {
			student.Versions[problem] = from.VersionOf(record.Results, problem)
		}
		for _, mark := range record.Marks {
			if mark.Missing {
				student.Excused = append(student.Excused, mark.Item)
			}
		}
		students = append(students, student)
		shuffled = append(shuffled, content.Key(s.heading(), record.Student))
	}
	order := slices.Sorted(slices.Values(shuffled))
	for i := range students {
		place, _ := slices.BinarySearch(order, shuffled[i])
		students[i].Alias = place + 1
	}
	return students
}

// partnersOf has partners for all of the work only if they are the same for every problem.
func partnersOf(student string, problems []string, from MarkingSources) map[string][]string {
	partners := map[string][]string{}
	first := from.GroupOf(student, problems[0])
	isOneGroup := true
	for _, problem := range problems {
		group := from.GroupOf(student, problem)
		isOneGroup = isOneGroup && slices.Equal(group, first)
		if group != nil {
			partners[problem] = slices.DeleteFunc(slices.Clone(group), func(id string) bool { return id == student })
		}
	}
	if isOneGroup && first != nil {
		partners[""] = partners[problems[0]]
	}
	return partners
}

// groupByMistake puts the commonest mistake first, and the students who need no comment last.
func groupByMistake(class *result.Class, problem int, students []markingStudent) []markingGroup {
	groups := []markingGroup{}
	places := map[string]int{}
	for i, row := range class.Rows() {
		key, group := mistakeOf(row[problem])
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, group)
		}
		groups[places[key]].Students = append(groups[places[key]].Students, i)
	}
	for _, group := range groups {
		slices.SortFunc(group.Students, func(a, b int) int { return students[a].Alias - students[b].Alias })
	}
	slices.SortStableFunc(groups, func(a, b markingGroup) int {
		return cmp.Or(a.rank-b.rank, len(b.Students)-len(a.Students))
	})
	return groups
}

// mistakeOf gives a key that two results share if they fail in the same way, and an empty group for that key.
func mistakeOf(g result.Graded) (key string, group markingGroup) {
	failed := g.First(result.Verdict.Rejects)
	switch {
	case g.Status == result.Missing:
		group = markingGroup{Label: "Nothing was handed in", rank: 4}
	case g.Status == result.NotJudged:
		group = markingGroup{Label: "Not judged", rank: 3}
	case g.Verdict == result.Accepted:
		group = markingGroup{Label: "Accepted", rank: 2}
	case g.Verdict == result.CompileError || failed == nil:
		group = markingGroup{Label: "Does not compile", rank: 1}
	case g.Explanation != nil && g.Explanation.Input != "":
		e := g.Explanation
		group = markingGroup{Label: "Fails on the input " + inOneLine(e.Input), IsAlike: true}
		key = e.Input
	case failed.AnswerHash != "":
		group = markingGroup{Label: fmt.Sprintf("The same wrong output on %s", failed.Name), IsAlike: true}
		key = failed.AnswerHash
	default:
		group = markingGroup{Label: fmt.Sprintf("%s on %s: %s", failed.Verdict, failed.Name, failed.Message), IsAlike: true}
	}
	return group.Label + key, group
}

func inOneLine(input string) string {
	const shown = 40
	return text.SafeLine(text.Clip(strings.ReplaceAll(strings.TrimSpace(input), "\n", " ⏎ "), shown))
}

// A markingPart is one problem of one student, as markup.
type markingPart struct {
	Results string `json:"results"`
	Source  string `json:"source"`
}

// markingScript hands a student's work to the marking page. A page that is opened from a file can load nothing but scripts.
func (s *Site) markingScript(student string, sheets []shownSheet) ([]byte, error) {
	var parts []markingPart
	for _, sheet := range sheets {
		var results, source strings.Builder
		if err := s.forStaff.ExecuteTemplate(&results, "marking results", sheet); err != nil {
			return nil, err
		}
		if err := s.forStaff.ExecuteTemplate(&source, "source", sheet); err != nil {
			return nil, err
		}
		parts = append(parts, markingPart{Results: results.String(), Source: source.String()})
	}
	var script bytes.Buffer
	script.WriteString("receiveWork(")
	out := json.NewEncoder(&script)
	out.SetEscapeHTML(false)
	err := out.Encode(struct {
		Student string        `json:"student"`
		Parts   []markingPart `json:"parts"`
	}{Student: student, Parts: parts})
	script.WriteString(");\n")
	return script.Bytes(), err
}
