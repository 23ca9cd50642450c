package intake

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// mostAlternatives bounds the other readings of one student's files, since each is built and run.
const mostAlternatives = 16

// An alternative is a line under files that would undo one of gavel's own choices.
type alternative struct {
	line result.FileLine
	// mayHelp lists the problems that it could mend, and starts those whose program starts in its file now.
	mayHelp []string
	starts  []string
	// isUnplaced says that nothing places its file, and isLater that the file also came after the program for its problem.
	isUnplaced, isLater bool
}

// alternatives lists the choices that were made in sorting, with the least certain first.
func (d *studentSorter) alternatives(student *Student) (all []alternative) {
	open := pick.Filter(d.handedIn, func(p *studentFile) bool {
		return p.rule.Problem == "" && !p.rule.Ignore && p.ownerDoubt == "" && d.isOwnWork(p) && p.Trouble == ""
	})
	for _, p := range slices.Concat(pick.Filter(open, isUnused), pick.Filter(open, (*studentFile).isUsed)) {
		for _, problem := range d.Problems {
			all = append(all, d.placings(p, problem, student)...)
		}
		// A file that only lay beside a program may be what breaks it.
		if p.isSource() && p.isUsed() && p.startOf == nil && !d.isImported(p) {
			all = append(all, alternative{line: toIgnore(p).line, mayHelp: p.usedFor})
		}
	}
	return all
}

func isUnused(p *studentFile) bool { return !p.isUsed() }

func (d *studentSorter) isImported(p *studentFile) bool {
	return slices.ContainsFunc(d.handedIn, func(other *studentFile) bool {
		return other.isCode && other.isUsed() && slices.Contains(d.imports(other), p)
	})
}

// placings lists the lines that would give a file to a problem.
func (d *studentSorter) placings(p *studentFile, problem Problem, student *Student) (found []alternative) {
	hasProgram := hashOf(student.Work[problem.ID]) != ""
	isAlreadyIn := hasProgram && slices.Contains(p.usedFor, problem.ID)
	program := pick.Filter(d.handedIn, func(used *studentFile) bool { return slices.Contains(used.usedFor, problem.ID) })
	isEarlier := slices.ContainsFunc(program, func(used *studentFile) bool { return used.isCode && isLater(used, p) })
	if isAlreadyIn || isEarlier || d.isSaidToBeForAnother(p, problem.ID, student) {
		return nil
	}
	placing := alternative{
		line:    result.FileLine{File: p.Path, Problem: problem.ID},
		mayHelp: append([]string{problem.ID}, p.usedFor...),
		starts:  p.startOf,
	}
	isNotBefore := func(used *studentFile) bool { return !isLater(p, used) }
	placing.isUnplaced = p.isCode && p.problems == nil && !p.isUsed() && p.aside.kind == stray
	mayReplace := placing.isUnplaced || p.isPlainText() && d.mayBeProgram(p)
	placing.isLater = mayReplace && hasProgram && !slices.ContainsFunc(program, isNotBefore)
	if p.isCode {
		if !problem.Loader.TakesHeaderAlone(p.name) && !p.isSource() {
			return nil
		}
		return []alternative{placing}
	}
	if !p.isPlainText() || hasProgram && !placing.isLater || p.isUsed() {
		return nil
	}
	for _, name := range sourceNames(p, problem) {
		placing.line.As = name
		found = append(found, placing)
	}
	return found
}

// isSaidToBeForAnother recognises what a person said, and gavel did not work out: a download that is all for one
// problem, or a name that is just a problem's id. But a student may have mixed up the names of two whole programs.
func (d *studentSorter) isSaidToBeForAnother(p *studentFile, problem string, student *Student) bool {
	if p.problems == nil || slices.Contains(p.problems, problem) {
		return false
	}
	isID := func(element string) bool { return d.names.isID(stem(element)) }
	isWholeProgram := p.startOf != nil && hashOf(student.Work[p.startOf[0]]) != ""
	return p.reading.Problem != "" || !isWholeProgram && slices.ContainsFunc(strings.Split(p.name, "/"), isID)
}

// isPlainText recognises a file that Notepad may have saved a program in.
func (p *studentFile) isPlainText() bool {
	return strings.EqualFold(path.Ext(p.name), ".txt") && p.file.DataDigest != "" && !isByProduct(path.Base(p.name))
}

// sourceNames lists the names under which a text file could be the problem's program.
func sourceNames(p *studentFile, problem Problem) (names []string) {
	base := strings.TrimSuffix(path.Base(p.name), path.Ext(p.name))
	if problem.Loader.Allowed.ForFile(base) != nil {
		return []string{base}
	}
	if !p.hasData() {
		return nil
	}
	for _, l := range problem.Loader.Allowed {
		name := base + l.Extensions[0]
		if !slices.Contains(names, name) && l.MayStart(lang.File{Name: name, Text: string(p.data)}, problem.Function) {
			names = append(names, name)
		}
	}
	return names
}

// An Alternative is another reading of a student's files.
type Alternative struct {
	// Line would make it the one that counts.
	Line result.FileLine
	// Programs has an entry for each problem whose program it changes. The entry is nil if there would be none.
	Programs map[string][]lang.File
	// IsUnplaced says that the line's file counts for nothing now.
	IsUnplaced bool
	// IsLater says that it would be a later attempt, and so need not do better than the program that counts now.
	IsLater bool
}

// Alternatives lists the other readings of a student's files that could mend any of some problems, or replace one.
func (o *Outcome) Alternatives(student string, failing []string) (found []Alternative, err error) {
	isFailing := func(problem string) bool { return slices.Contains(failing, problem) }
	tried := 0
	for _, each := range o.alternatives[student] {
		startsSoundProgram := slices.ContainsFunc(each.starts, func(problem string) bool { return !isFailing(problem) })
		if !each.isLater && !slices.ContainsFunc(each.mayHelp, isFailing) || startsSoundProgram || tried == mostAlternatives {
			continue
		}
		tried++
		alternative, err := o.readAgain(student, each.line)
		if err != nil {
			return nil, err
		}
		alternative.IsUnplaced, alternative.IsLater = each.isUnplaced, each.isLater
		if len(alternative.Programs) > 0 {
			found = append(found, alternative)
		}
	}
	return found, nil
}

// readAgain sorts copies of a student's uploads, with one more line under files.
func (o *Outcome) readAgain(id string, line result.FileLine) (Alternative, error) {
	var uploads []*upload
	for _, u := range o.uploadsOf[id] {
		again := *u
		if u.Path == line.File && !u.file.Replaced {
			line.Student = u.rule.Student
			again.rule = FileRule{File: u.Path, Student: line.Student, Problem: line.Problem, Ignore: line.Ignore, As: line.As}
			again.rule.order = len(o.sorter.Rules.Files)
			again.rule.Work = o.Ledger.Record(o.Students[id].FilesFor(line.Problem).All())
		}
		uploads = append(uploads, &again)
	}
	programs := map[string][]lang.File{}
	trial := o.sorter
	trial.Keep = func(hash string, files []lang.File) error {
		programs[hash] = files
		return nil
	}
	d := newStudentSorter(trial, id, uploads)
	student, err := d.sort()
	named := pick.Filter(d.handedIn, func(p *studentFile) bool { return p.Path == line.File })
	if err != nil || named == nil {
		return Alternative{}, err
	}
	rivals := pick.Filter(d.handedIn, func(p *studentFile) bool { return p.isChosen() && p.rule.Problem == line.Problem && !p.isUsed() })
	line.Work = o.Ledger.Record(fingerprints(uploadsIn(slices.Concat(named, rivals, d.passedOver(named[0].rule, named)))))
	alternative := Alternative{Line: line, Programs: map[string][]lang.File{}}
	for _, problem := range trial.Problems {
		// Work that is carried over was not sorted.
		now, other := o.Students.Work(id, problem.ID), student.Work[problem.ID]
		if hashOf(other) != hashOf(now) && (other != nil || now.Remembered) {
			alternative.Programs[problem.ID] = cmp.Or(other, &Work{}).Files(programs)
		}
	}
	return alternative, nil
}

// hashOf takes nil for no work.
func hashOf(work *Work) string {
	if work == nil {
		return ""
	}
	return work.Hash
}

// A Proposal is an alternative that does better than gavel's own reading.
type Proposal struct {
	Alternative
	// Mends lists the problems for which it does, and Reason says how.
	Mends  []string
	Reason string
}

// Propose adds an item for each of the students' proposals, in place of those that its line would answer.
func (o *Outcome) Propose(proposals map[string][]Proposal) {
	for i, file := range o.Files {
		for _, p := range proposals[file.Student] {
			if file.Path == p.Line.File && file.Decision != result.FileInDoubt {
				o.Files[i].Decision, o.Files[i].Reason = result.FileInDoubt, p.Reason
			}
		}
	}
	var others []result.Attention
	own := map[string][]result.Attention{}
	for _, item := range o.Attention {
		switch {
		case proposals[item.Student] == nil:
			others = append(others, item)
		case item.Parts != nil:
			own[item.Student] = append(own[item.Student], item.Parts...)
		default:
			own[item.Student] = append(own[item.Student], item)
		}
	}
	for _, student := range slices.SortedFunc(maps.Keys(proposals), text.CompareNatural) {
		items := own[student]
		for _, p := range proposals[student] {
			items = append(withoutAnswered(items, p.Line.File), o.itemFor(student, p))
		}
		others = append(others, groupAttention(items)...)
	}
	o.Attention = others
}

// withoutAnswered drops the items about a file, and those that ask for the same line.
func withoutAnswered(items []result.Attention, file string) []result.Attention {
	answered := map[result.Settlement]bool{}
	for _, item := range items {
		answered[item.Settlement] = answered[item.Settlement] || item.File == file && item.Key != "ignore"
	}
	return slices.DeleteFunc(items, func(item result.Attention) bool { return answered[item.Settlement] || item.File == file })
}

func (o *Outcome) itemFor(student string, p Proposal) result.Attention {
	line := p.Line
	// To change a program that is there is for a person to decide.
	for problem := range p.Programs {
		line.NeedsReason = line.NeedsReason || hashOf(o.Students.Work(student, problem)) != ""
	}
	item := result.Attention{Student: student, File: line.File, Reason: p.Reason, Holds: p.Mends, About: result.AboutReading}
	item.Settlement = line.Settlement()
	if line.NeedsReason {
		item.Settle += "  # or keep the first reading, under reviewed:"
	}
	return item
}
