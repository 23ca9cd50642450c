package intake

import (
	"maps"
	"slices"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Students is a class, by student number. Its JSON is stored in output folders and shards.
type Students map[string]*Student

// A Student is one person's uploads, sorted by problem.
type Student struct {
	Name string `json:"name,omitempty"`
	// Feedback is the name that the LMS expects of the student's feedback.
	Feedback string           `json:"feedback,omitempty"`
	Work     map[string]*Work `json:"work"`
	// Files names, for each problem, all that may be for it. There may be some where there is no Work.
	Files map[string]result.WorkFiles `json:"work_files,omitempty"`
	Lines []StandingLine              `json:"lines,omitempty"`
}

func newStudent() *Student {
	return &Student{Work: map[string]*Work{}, Files: map[string]result.WorkFiles{}}
}

// FilesFor names the student's work on a problem. Where the folder has no download of it, that is the program as a whole.
func (s *Student) FilesFor(problem string) result.WorkFiles {
	files := s.Files[problem]
	if work := s.Work[problem]; files.Program == nil && work != nil {
		files.Program = result.ProgramAsWhole(work.Hash).Program
	}
	return files
}

// A TimeRow is where a time stands in the staff's sheet.
type TimeRow struct {
	At fault.Position `json:"at"`
	// IsForAll says that the row names no problem.
	IsForAll bool `json:"for_all,omitempty"`
}

// Work is what one student handed in for one problem.
type Work struct {
	// Upload is the first file's name in the download.
	Upload string `json:"upload"`
	// Hash names the stored program. It is "" if none can be judged.
	Hash string `json:"hash,omitempty"`
	// DataHash names the stored files of its folder that the program does not name. It is "" if there are none.
	DataHash string `json:"data_hash,omitempty"`
	// LeftOut says which files of its folder the program does not get.
	LeftOut message.Message `json:"left_out,omitzero"`
	// Doubt says why the work cannot be judged as it is.
	message.Doubt
	Submitted *time.Time `json:"submitted,omitempty"`
	// Commit and Pushed are set for work from a repository. Pushed is nil once the staff have given a time.
	Commit string       `json:"commit,omitempty"`
	Pushed *ruling.Span `json:"-"`
	// TimeRow is the row of the staff's sheet that gave that time, or nil.
	TimeRow *TimeRow `json:"time_row,omitempty"`
	// Due, if set, is the last instant that is on time for this student, where the LMS gives one of their own.
	Due *time.Time `json:"due,omitempty"`
	// Late and OnTime are what Canvas says, which gives no times.
	Late   bool `json:"late,omitempty"`
	OnTime bool `json:"on_time,omitempty"`

	// Remembered says that the folder has the work's download, and so decides on it anew in each run.
	Remembered bool `json:"remembered,omitempty"`

	// Group lists the students whom it counts for, if there are several.
	Group []string `json:"group,omitempty"`

	// lms is the system that it came through in this run, if any.
	lms classroom.LMS
	// isOneStudents says that it was given as one student's files.
	isOneStudents bool
	// lmsTime is the time in its files' names. displaced, if set, came by another way, and is taken to be earlier.
	lmsTime   *time.Time
	displaced *upload
	// Paths names all its files in the downloads.
	Paths   []string `json:"-"`
	uploads []*upload
	// EncodingNote says how a file of it that is not Unicode was read.
	message.EncodingNote
}

// heldWork is work that gets no score until a person has settled a doubt.
func heldWork(upload string, doubt message.Message) *Work {
	return &Work{Upload: upload, Doubt: message.Doubt(doubt), Remembered: true}
}

// HasCode reports a program, or some files of which one is yet to be made. The work may be nil.
func (w *Work) HasCode() bool { return w != nil && (w.Hash != "" || w.Paths != nil) }

// outlasts reports whether earlier work stands beside what has been handed in since, which may be nil.
func (w *Work) outlasts(newer *Work) bool {
	// Work with no files only holds the place for a stray, which may yet be ignored.
	if newer == nil || newer.Paths == nil {
		return true
	}
	return w.Submitted != nil && newer.Submitted != nil && w.Submitted.After(*newer.Submitted)
}

// isCarried reports whether a student has work whose download is not remembered.
func (s Students) isCarried(id string) bool {
	if s[id] == nil {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(s[id].Work)), func(w *Work) bool { return !w.Remembered })
}

// Add finds a student, who joins the class if need be.
func (s Students) Add(id string) *Student {
	if s[id] == nil {
		s[id] = newStudent()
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

// Hashes names all that is stored of the work.
func (w *Work) Hashes() []string {
	return pick.Filter([]string{w.Hash, w.DataHash}, func(hash string) bool { return hash != "" })
}

// Files joins the work's stored parts.
func (w *Work) Files(parts map[string][]lang.File) []lang.File {
	return slices.Concat(parts[w.Hash], parts[w.DataHash])
}
