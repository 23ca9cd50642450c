// Package intake works out who handed in what, and for which problem.
//
// It is pure: the downloads' files, the roster and the staff's rules go in, and
// one decision for each file comes out. It never guesses. Where the student, the
// problem or the program's start is in doubt, the work gets no program, and an
// item for attention says why.
//
// An output folder remembers every download that it was given, and each run
// decides on all of them anew. So a download in parts gives what it gives whole,
// and a rule can be added or taken back at any time.
package intake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/course/submission"
	"gavel/internal/course/value"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Setting is all that decides whose a file is and what it is for, besides the file itself.
type Setting struct {
	// Problems are those being graded, and OtherProblems the ids of the course's others.
	Problems      []Problem
	OtherProblems []string
	Languages     lang.Set
	Encoding      text.Encoding
	// Roster may be nil.
	Roster *classroom.Roster
	Rules  Rules
	// Keep is given each program with its hash, since a large class's do not fit in memory.
	Keep func(hash string, files []lang.File) error
}

// Problem is what intake needs to know of a problem.
type Problem struct {
	ID string
	// Files holds the manifest's patterns for the names of files.
	Files  []string
	Loader submission.Loader
	// Function is nil for a problem on standard input.
	Function *value.Signature
}

// Memory is what an output folder keeps from one run to the next. Its JSON is stored there.
type Memory struct {
	Students  Students    `json:"students"`
	Downloads []*Download `json:"downloads,omitempty"`
	// Numbers has the student number that a roster gave each id, for a later run that has no roster.
	Numbers map[string]string `json:"numbers,omitempty"`
	Ledger  ruling.Ledger     `json:"ledger,omitempty"`
	// Attempts is by Moodle's participant numbers.
	Attempts map[string]SeenAttempt `json:"attempts,omitempty"`
}

// Outcome is who handed in what.
type Outcome struct {
	Memory
	Files     []result.FileDecision
	Attention []result.Attention
	// Listed has the roster's students.
	Listed []Listed
	// Summaries describes each download in a line.
	Summaries []string
	// Warnings say what the staff should know, and need not settle.
	Warnings []string

	matcher  *matcher
	readings []*reading
	// sorter and uploadsOf can sort a student's files again, by the lines in alternatives.
	sorter       sorter
	uploadsOf    map[string][]*upload
	alternatives map[string][]alternative
	earlier      Memory
}

// Sort decides on every file of the downloads that are given, and of those that earlier runs were given.
func Sort(setting Setting, given []*Download, earlier Memory) (*Outcome, error) {
	rosterIndex := newRosterIndex(setting.Roster)
	names := newProblemNames(setting.Problems, setting.OtherProblems)
	ledger := ruling.Ledger{}
	maps.Copy(ledger, earlier.Ledger)
	lines := newLineCheck(ledger, earlier.Downloads)
	downloads := remember(setting, given, earlier.Downloads)
	isKnown := func(id string) bool { return rosterIndex.knows(id) || earlier.Students.isCarried(id) }
	readings, err := readAll(setting.Rules, names, downloads, isKnown)
	if err != nil {
		return nil, err
	}
	class, err := identify(setting.Rules, rosterIndex, readings, earlier.Numbers)
	if err != nil {
		return nil, err
	}

	out := &Outcome{
		Memory:       Memory{Students: Students{}, Numbers: class.numbers, Ledger: ledger},
		Listed:       class.listed,
		matcher:      class.matcher,
		sorter:       sorter{Setting: setting, names: names, ledger: ledger, earlier: earlier.Students},
		uploadsOf:    class.uploadsOf,
		alternatives: map[string][]alternative{},
	}
	out.Attention = slices.Concat(class.attention, decideUnowned(setting.Rules, readings, lines))
	proposed := proposals{patterns: map[string]bool{}, versions: map[string]result.SourceVersion{}}
	for _, id := range slices.SortedFunc(maps.Keys(class.uploadsOf), text.CompareNatural) {
		d := newStudentSorter(out.sorter, id, class.uploadsOf[id])
		student, err := d.sort()
		if err != nil {
			return nil, err
		}
		out.Students[id] = student
		out.Attention = append(out.Attention, slices.Concat(d.propose(student), lines.ofStudent(d, student))...)
		out.alternatives[id] = d.alternatives(student)
		proposed.add(d)
	}
	proposed.narrow(out.Attention)
	if err := checkPlausible(readings); err != nil {
		return nil, err
	}
	out.carryOver(earlier.Students, readings)
	out.addRoster(class, setting.Problems)
	out.readings = readings
	out.earlier = earlier
	out.account(readings)
	out.Attention = groupAttention(out.Attention)
	if len(earlier.Students) == 0 && len(out.Students) > 0 {
		return out, setting.Rules.checkAllUsed(out.Files)
	}
	return out, nil
}

// carryOver keeps the work that a folder holds without its download, as one that merge or an older gavel wrote does.
func (o *Outcome) carryOver(earlier Students, readings []*reading) {
	byPath := map[string][]*upload{}
	for _, r := range readings {
		for _, u := range r.uploads {
			byPath[u.Path] = append(byPath[u.Path], u)
		}
	}
	carried := 0
	for _, old := range earlier.Submissions() {
		// A file that has been seen again was decided on anew.
		wasSeen := slices.ContainsFunc(byPath[old.Work.Upload], old.mayComeFrom)
		if old.Work.Remembered || wasSeen || !old.Work.outlasts(o.Students.Work(old.Student, old.Problem)) {
			continue
		}
		student := o.Students.Add(old.Student)
		student.Name = cmp.Or(student.Name, earlier[old.Student].Name)
		student.Feedback = cmp.Or(student.Feedback, earlier[old.Student].Feedback)
		student.Work[old.Problem] = old.Work
		student.Files[old.Problem] = earlier[old.Student].Files[old.Problem]
		o.accountForCarried(old)
		carried++
	}
	if carried > 0 {
		o.Summaries = append(o.Summaries, text.Count(carried, "submission")+" kept from earlier downloads")
	}
}

// mayComeFrom takes an upload with the submission's path. Another problem's or student's download may have that too.
func (s Submission) mayComeFrom(u *upload) bool {
	if u.reading.Student != "" && !slices.Contains(u.owners, s.Student) {
		return false
	}
	problem := u.reading.assumedProblem()
	return problem == "" || problem == s.Problem
}

func (o *Outcome) accountForCarried(old Submission) {
	file := result.FileDecision{
		Path:     old.Work.Upload,
		Student:  old.Student,
		Problem:  old.Problem,
		Decision: result.FileGraded,
		Reason:   "it is kept from an earlier download",
	}
	if old.Work.Doubt.English != "" {
		file.Decision = result.FileInDoubt
		file.Reason = old.Work.Doubt.English
		item := result.Attention{Student: old.Student, File: file.Path, Reason: file.Reason, Holds: []string{old.Problem}}
		o.Ask(item, result.OverridesKey)
	}
	o.Files = append(o.Files, file)
}

// addRoster adds the students who handed in nothing. One whose work may be under another id is not missing.
func (o *Outcome) addRoster(class *class, problems []Problem) {
	for _, listed := range class.listed {
		student := o.Students.Add(listed.Number)
		student.Name = cmp.Or(listed.Name, student.Name)
	}
	for number, upload := range class.mayOwn {
		student := o.Students.Add(number)
		for _, p := range problems {
			if student.Work[p.ID] == nil {
				student.Work[p.ID] = heldWork(upload, message.Plain("an upload that needs attention may be this student's"))
			}
		}
	}
}

// account lists every file's decision, describes the downloads, and keeps those that still matter.
func (o *Outcome) account(readings []*reading) {
	var summaries []string
	kept := 0
	for _, r := range readings {
		listed := 0
		for _, u := range r.uploads {
			u.file.Counted = u.decision.Decision == result.FileGraded && !u.isStrangers
			if !u.file.Replaced {
				o.Files = append(o.Files, u.decision)
				listed++
			}
		}
		if listed > 0 {
			o.Downloads = append(o.Downloads, r.Download)
		}
		if r.isGiven {
			summaries = append(summaries, r.summary())
		} else {
			kept += r.count(result.FileGraded)
		}
	}
	if kept > 0 {
		summaries = append(summaries, text.Count(kept, "graded file")+" kept from earlier downloads")
	}
	o.Summaries = append(summaries, o.Summaries...)
}

func (r *reading) summary() string {
	students := text.Count(len(r.students()), "student")
	graded := text.Count(r.count(result.FileGraded), "file")
	ignored := r.count(result.FileIgnored)
	summary := fmt.Sprintf("%s: %s; %s; %s graded, %d ignored", r.Path, r.layout, students, graded, ignored)
	if inDoubt := r.count(result.FileInDoubt); inDoubt > 0 {
		summary += fmt.Sprintf(", %d for attention", inDoubt)
	}
	return summary
}
