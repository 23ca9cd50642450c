package intake

import (
	"cmp"
	"slices"

	"gavel/internal/base/pick"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
)

// A sorter is what all desks share.
type sorter struct {
	Setting
	names  problemNames
	ledger ruling.Ledger
	// earlier is the class as the folder last had it.
	earlier Students
}

// A studentSorter sorts one student's uploads.
type studentSorter struct {
	sorter
	student  string
	handedIn []*studentFile
	// hasNamed remembers the answers of hasFileNamedFor.
	hasNamed map[namedIn]bool
	// modules has the live code by the names that other files know it by.
	modules map[string][]*studentFile

	// lostFile has the problems whose programs came again with a file less.
	lostFile map[string]bool

	questions []question
}

// A studentFile is an upload, as one student's. The members of a group each have their own.
type studentFile struct {
	*upload
	// name is its path in the student's work.
	name string
	// problems are those that it is said to be for. There are none if nothing says, and several if that is unclear.
	problems []string

	// mayAccompany says that it is not code, and that a program may still need it.
	mayAccompany bool

	// cameWithRepository says that it is no sign of any work, and isMisplaced that it is code outside a repository's solutions.
	cameWithRepository, isMisplaced bool

	// The rest is set only for code. A header has no language.
	isCode   bool
	language *lang.Language
	data     []byte
	text     string
	isTest   bool
	// isTestByName says that it was set aside as a test, though its text does not show that it is one.
	isTestByName bool
	// references is worked out when first needed.
	references map[string]bool

	// aside, if set, says why the file is no part of any program.
	aside *aside
	// usedFor lists the problems whose programs hold it, or whose doubts about one do.
	usedFor []string
	// startOf lists those whose programs start in it.
	startOf []string
	// first is the earliest attempt that had it as it is, which says when it was handed in.
	first *studentFile
	// leftOut says why the program for its problem does not hold it.
	leftOut string
	// holds lists the problems that have no score until a person has looked at it.
	holds []string
}

// An aside is the reason for leaving a file out.
type aside struct {
	reason string
	kind   asideKind
	// proposal is for a stray.
	proposal proposal
}

type asideKind int

const (
	// dismissed is a file that a person, or a later attempt, has put out of the question.
	dismissed asideKind = iota
	// clutter is ignored, provided that the work is whole without it.
	clutter
	// stray needs attention.
	stray
)

func (p *studentFile) setAside(kind asideKind, reason string) {
	p.aside = &aside{kind: kind, reason: reason}
}

func (p *studentFile) isUsed() bool { return p.usedFor != nil }

func (p *studentFile) isLive() bool { return p.aside == nil }

// isChosen reports whether the assignment file names this very file for a problem.
func (p *studentFile) isChosen() bool { return p.rule.Problem != "" && p.rule.File == p.Path }

func newStudentSorter(shared sorter, student string, uploads []*upload) *studentSorter {
	d := &studentSorter{sorter: shared, student: student, hasNamed: map[namedIn]bool{}, lostFile: map[string]bool{}}
	givenNow := map[Source]bool{}
	for _, u := range uploads {
		givenNow[u.reading.Source] = givenNow[u.reading.Source] || u.reading.isGiven
	}
	for _, u := range uploads {
		// The staff may settle a doubt by taking a file out of a folder, and giving that again.
		if !u.reading.isGiven && u.reading.isGivenAgain && !u.file.Counted && givenNow[u.reading.Source] {
			u.file.Replaced = true
			continue
		}
		p := &studentFile{upload: u, name: u.Name}
		p.first = p
		d.handedIn = append(d.handedIn, p)
	}
	return d
}

// sort decides on every file, and returns the student's work.
func (d *studentSorter) sort() (*Student, error) {
	student := newStudent()
	for _, p := range d.handedIn {
		// The names on a file that the staff gave to this student may be another's.
		if p.rule.Student != "" {
			continue
		}
		student.Feedback = cmp.Or(feedbackName(p), student.Feedback)
		if len(p.owners) == 1 {
			student.Name = cmp.Or(p.Student, student.Name)
		}
	}
	d.restoreOwnNumbers()
	for _, p := range d.handedIn {
		p.problems = d.problemsOf(p)
	}
	d.extendLines()
	d.setAsideEarlierAttempts()
	d.setAsideRepository()
	for _, p := range d.live() {
		d.examine(p)
	}
	d.setAsideOtherProblems()
	d.setAsideTests()
	d.indexModules()

	for _, problem := range d.Problems {
		work, err := d.assemble(problem)
		if err != nil {
			return nil, err
		}
		if work != nil {
			student.Work[problem.ID] = work
		}
	}
	d.decideRest(student)
	for _, problem := range d.Problems {
		if files := d.filesFor(problem.ID); files.All() != nil {
			student.Files[problem.ID] = files
		}
	}
	// Canvas takes feedback only for a file of the last attempt, and gives it that file's name.
	for _, p := range d.handedIn {
		if p.rule.Student == "" && p.isUsed() && p.isCode && p.isLive() {
			student.Feedback = cmp.Or(feedbackName(p), student.Feedback)
		}
	}
	return student, nil
}

// feedbackName is "" for work that came by a way that takes no feedback.
func feedbackName(p *studentFile) string {
	if p.Prefix == "" || p.Name == "" {
		return ""
	}
	return p.Prefix + classroom.PageName
}

func (d *studentSorter) live() (handedIn []*studentFile) {
	return pick.Filter(d.handedIn, (*studentFile).isLive)
}

func (d *studentSorter) isGraded(problem string) bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.ID == problem })
}
