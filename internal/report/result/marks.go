package result

import "gavel/internal/base/fault"

// NotMarked is the status of a total that waits for a person's mark.
const NotMarked Status = "not_marked"

// A RubricItem is something that people mark.
type RubricItem struct {
	Name   string `json:"item"`
	Points Points `json:"points"`
	// Problem is "" for an item about all of a student's work.
	Problem string `json:"problem,omitempty"`
}

// A SourceVersion is a short name for the source that a person looked at.
type SourceVersion string

// NoSource is the version of work that holds no program.
const NoSource SourceVersion = "none"

// A Mark is one student's points for one item of the rubric.
type Mark struct {
	Student string `json:"student"`
	Item    string `json:"item"`
	// Points is nil until somebody marks it.
	Points    *Points `json:"points"`
	MaxPoints Points  `json:"max_points"`
	Comment   string  `json:"comment"`
	Problem   string  `json:"problem,omitempty"`
	// Source is what was marked, and Outdated says that the student has replaced it since.
	Source   SourceVersion `json:"source,omitempty"`
	Outdated bool          `json:"outdated,omitempty"`
	// Questioned says that the sheets have lost or undone its points, which are nil until a person settles that.
	Questioned bool `json:"questioned,omitempty"`
	// Missing says that nothing was handed in for it, so that it needs no mark.
	Missing bool `json:"missing,omitempty"`
}

// Status says whether the mark counts, or is awaited.
func (m Mark) Status() Status {
	switch {
	case m.Outdated, m.Questioned:
		return NotMarked
	case m.Points != nil:
		return Judged
	case m.Missing:
		return Missing
	default:
		return NotMarked
	}
}

// A Comment is a person's remark on all of a student's work, on one problem, or on one line.
type Comment struct {
	Student  string        `json:"student"`
	Problem  string        `json:"problem,omitempty"`
	File     string        `json:"file,omitempty"`
	Line     int           `json:"line,omitempty"`
	Text     string        `json:"comment"`
	Source   SourceVersion `json:"source"`
	Outdated bool          `json:"outdated,omitempty"`
}

// A MarkRow is a row of a sheet of marks. With an Item it is a mark, and without one a comment.
type MarkRow struct {
	Student string `json:"student"`
	Item    string `json:"item"`
	// Points is nil for an empty cell. OutOf is set for one like 15/20.
	Points  *Points `json:"points"`
	OutOf   *Points `json:"out_of,omitempty"`
	Comment string  `json:"comment"`
	Problem string  `json:"problem"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	// Source is "" if the row does not say what was marked.
	Source SourceVersion `json:"source"`
	// Stamp is what the marking page wrote: the row's ID as it was then, and the IDs that it replaces.
	Stamp []string       `json:"stamp,omitempty"`
	At    fault.Position `json:"at"`
	// EncodingNote says how its sheet was read, if that is not Unicode.
	EncodingNote string `json:"-"`
}

// A Record is all that one student has: a result for each problem, a mark for each item, and any comments.
type Record struct {
	Student  string
	Name     string
	Results  Row
	Marks    []Mark
	Comments []Comment
}

// Records lists the class by student.
func (c *Class) Records() (records []Record) {
	marks := map[string][]Mark{}
	for _, mark := range c.Marks {
		marks[mark.Student] = append(marks[mark.Student], mark)
	}
	comments := map[string][]Comment{}
	for _, comment := range c.Comments {
		comments[comment.Student] = append(comments[comment.Student], comment)
	}
	for _, row := range c.Rows() {
		student := row[0].Student
		records = append(records, Record{
			Student:  student,
			Name:     row[0].Name,
			Results:  row,
			Marks:    marks[student],
			Comments: comments[student],
		})
	}
	return records
}

// A Sum is some scores added up. Points counts only if Status is Judged.
type Sum struct {
	Points Points
	Most   Points
	Status Status
}

// add takes in one part. A part that is awaited holds the whole sum back, and a missing one counts as nothing.
func (s *Sum) add(points *Points, most Points, status Status) {
	s.Most = (s.Most + most).Rounded()
	if status == Judged {
		s.Points = (s.Points + *points).Rounded()
	}
	weights := map[Status]int{Missing: 0, Judged: 1, NotMarked: 2, NotJudged: 3}
	if weights[status] > weights[s.Status] {
		s.Status = status
	}
}

// MarksTotal sums a student's marks.
func (r Record) MarksTotal() Sum {
	sum := Sum{Status: Missing}
	for _, mark := range r.Marks {
		sum.add(mark.Points, mark.MaxPoints, mark.Status())
	}
	return sum
}

// Total sums a student's final scores and marks. It is Missing if nothing was handed in or marked.
func (r Record) Total() Sum {
	sum := r.MarksTotal()
	for _, g := range r.Results {
		sum.add(g.FinalScore, g.MaxScore, g.FinalStatus())
	}
	return sum
}

// FinalStatus says whether there is a final score, which the staff can give where the judge gave none.
func (g Graded) FinalStatus() Status {
	switch {
	case g.FinalScore != nil:
		return Judged
	case g.Status == Missing:
		return Missing
	default:
		return NotJudged
	}
}

// Unmarked counts the marks that are awaited.
func (c *Class) Unmarked() (count int) {
	for _, mark := range c.Marks {
		if mark.Status() == NotMarked {
			count++
		}
	}
	return count
}
