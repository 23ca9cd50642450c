package intake

import (
	"maps"
	"slices"
	"time"

	"gavel/internal/text"
)

// Students is a class, by student number. Its JSON is stored in output folders and shards.
type Students map[string]*Student

// A Student is one person's uploads, sorted by problem.
type Student struct {
	Name string `json:"name,omitempty"`
	// Feedback is the name that the LMS expects of the student's feedback.
	Feedback string           `json:"feedback,omitempty"`
	Work     map[string]*Work `json:"work"`
}

// Work is what one student handed in for one problem.
type Work struct {
	// Upload is the first file's name in the download.
	Upload string `json:"upload"`
	// Hash names the stored program. It is "" if none can be judged.
	Hash string `json:"hash,omitempty"`
	// Doubt says why the work cannot be judged as it is.
	Doubt     string     `json:"doubt,omitempty"`
	Submitted *time.Time `json:"submitted,omitempty"`
	// Late and OnTime are what Canvas says, which gives no times.
	Late   bool `json:"late,omitempty"`
	OnTime bool `json:"on_time,omitempty"`

	// Paths names all the files in the download, unless the work is an earlier run's.
	Paths []string `json:"-"`
}

// Add finds a student, who joins the class if need be.
func (s Students) Add(id string) *Student {
	if s[id] == nil {
		s[id] = &Student{Work: map[string]*Work{}}
	}
	return s[id]
}

// IDs lists the student numbers in order.
func (s Students) IDs() []string { return slices.SortedFunc(maps.Keys(s), text.CompareNatural) }

// Work is nil if the student handed in nothing for the problem.
func (s Students) Work(id, problem string) *Work {
	if s[id] == nil {
		return nil
	}
	return s[id].Work[problem]
}

// Submission is a piece of work with its student and problem.
type Submission struct {
	Student string
	Problem string
	Work    *Work
}

// Submissions lists all the class's work, in order.
func (s Students) Submissions() (all []Submission) {
	for _, id := range s.IDs() {
		for _, problem := range slices.Sorted(maps.Keys(s[id].Work)) {
			all = append(all, Submission{Student: id, Problem: problem, Work: s[id].Work[problem]})
		}
	}
	return all
}

// Lacking lists the earlier work that nothing here replaces. Work whose upload was
// seen again, under whatever student or problem, has been decided on anew.
func (s Students) Lacking(earlier Students, seen map[string]bool) (lacking []Submission) {
	for _, old := range earlier.Submissions() {
		if !seen[old.Work.Upload] && s.Work(old.Student, old.Problem) == nil {
			lacking = append(lacking, old)
		}
	}
	return lacking
}
