package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/report/result"
)

// decideRest decides on the files that no program holds.
// A problem that one of them may have been meant for is not judged, and not missing.
func (d *studentSorter) decideRest(student *Student) {
	var lacking []string
	for _, problem := range d.Problems {
		if student.Work[problem.ID] == nil {
			lacking = append(lacking, problem.ID)
		}
	}
	rest := pick.Filter(d.handedIn, func(p *studentFile) bool { return !p.isUsed() })
	for _, p := range pick.Filter(rest, (*studentFile).isLive) {
		d.setAsideUnused(p, lacking)
	}
	d.questionMisplaced(rest, lacking)
	d.dismissEarlierStrays(rest, lacking)
	for _, p := range rest {
		if p.aside.kind == stray {
			d.holdFor(p, student, pick.Filter(lacking, p.mayBeFor))
		}
	}
	d.questionLeftOut(rest, student, lacking)
	for _, p := range rest {
		d.decide(p)
	}
}

// setAsideUnused takes a file of code. lacking lists the problems that have no program.
func (d *studentSorter) setAsideUnused(p *studentFile, lacking []string) {
	switch {
	case p.leftOut != "":
		p.setAside(clutter, p.leftOut)
	case d.isForOther(p):
		p.setAside(clutter, forOtherProblem)
	case d.isInBuildFolder(p) && !slices.ContainsFunc(lacking, p.mayBeFor):
		p.setAside(clutter, "it lies among what a build made")
	case len(p.problems) == 1:
		p.makeStray("it is a header with no program", toIgnore(p))
	default:
		p.mayStart = p.mayStart || p.isSource()
		line := result.FileLine{File: p.Path, Problem: result.ProblemWord}
		p.makeStray("its name does not say which problem it is for", proposal{line: line})
	}
}

func (p *studentFile) mayBeFor(problem string) bool {
	return p.problems == nil || slices.Contains(p.problems, problem)
}

// dismissEarlierStrays lets a later attempt settle a stray, if it has a program for all that the stray may be for.
func (d *studentSorter) dismissEarlierStrays(rest []*studentFile, lacking []string) {
	programs := pick.Filter(d.handedIn, func(p *studentFile) bool { return p.isUsed() && p.isSource() })
	for _, p := range rest {
		if p.aside.kind != stray || slices.ContainsFunc(lacking, p.mayBeFor) {
			continue
		}
		// A report is not replaced by a program.
		if !p.isCode && p.Trouble == "" {
			continue
		}
		rivals := pick.Filter(programs, func(used *studentFile) bool { return slices.ContainsFunc(used.problems, p.mayBeFor) })
		isNotLater := func(used *studentFile) bool { return !isLater(used, p) }
		if rivals != nil && !slices.ContainsFunc(rivals, isNotLater) {
			p.setAside(dismissed, laterTakesPlace)
		}
	}
}

func (d *studentSorter) holdFor(p *studentFile, student *Student, problems []string) {
	for _, problem := range problems {
		p.holds = append(p.holds, problem)
		if student.Work[problem] == nil {
			student.Work[problem] = heldWork(p.Path, message.New("upload_needs_attention"))
		}
	}
}

// questionLeftOut asks for a score where a problem has no program, and leaving a file out would make it missing,
// though the student may have meant the file for it. lacking lists the problems that have no program.
func (d *studentSorter) questionLeftOut(rest []*studentFile, student *Student, lacking []string) {
	hasNoProgram := len(lacking) == len(d.Problems)
	for _, problem := range lacking {
		mayBecomeIt := func(p *studentFile) bool { return p.aside.kind == stray && p.isSource() && p.mayBeFor(problem) }
		suspects := pick.Filter(rest, func(p *studentFile) bool { return d.mayBeMeantFor(p, problem, hasNoProgram) })
		if suspects == nil || slices.ContainsFunc(rest, mayBecomeIt) {
			continue
		}
		// The first is enough to show, and one that the student made says more than the LMS's receipt.
		suspects = pick.Prefer(suspects, func(p *studentFile) bool { return p.name != "" && p.Skipped == "" })
		suspects = pick.Prefer(suspects, func(p *studentFile) bool { return p.aside.kind == stray })
		p := pick.Prefer(suspects, (*studentFile).isPlainText)[0]
		reason := p.aside.reason
		if p.aside.kind != stray {
			reason = "no program was handed in, and this is not one: " + reason
		}
		if p.aside.kind != stray && !hasNoProgram {
			reason = "it is left out (" + p.aside.reason + "), and may be all that was handed in for a problem"
		}
		// The same scores settle the others, unless this one may yet be read as the program.
		for _, other := range suspects {
			if other.aside.kind == stray && !p.isPlainText() {
				other.aside.proposal = proposal{}
			}
		}
		p.makeStray(reason, proposal{})
		if !slices.Contains(p.holds, problem) {
			d.holdFor(p, student, []string{problem})
		}
	}
}

// mayBeMeantFor takes a file that no program holds, and a problem that has none.
func (d *studentSorter) mayBeMeantFor(p *studentFile, problem string, hasNoProgram bool) bool {
	switch {
	case p.aside.kind == dismissed && p.aside.reason != ruleSaysIgnore, p.cameWithRepository:
		return false
	case slices.Contains(p.problems, problem):
		return true
	case hasNoProgram:
		return p.aside.kind == clutter || p.problems == nil
	default:
		return p.problems == nil && p.aside.reason != ruleSaysIgnore && d.isLoneProgram(p)
	}
}

// isLoneProgram recognises a compiled program with no source of its name, and a test that tests nothing.
func (d *studentSorter) isLoneProgram(p *studentFile) bool {
	if p.isTestByName {
		return d.imports(p) == nil
	}
	isItsSource := func(other *studentFile) bool {
		return other.isCode && strings.EqualFold(stem(path.Base(other.name)), stem(path.Base(p.name)))
	}
	isRunnable := executable.MatchString(p.name) || p.file.Compiled && path.Ext(p.name) == ""
	return isRunnable && !d.isInBuildFolder(p) && !toolFolder.MatchString(p.name) && !slices.ContainsFunc(d.handedIn, isItsSource)
}

var executable = regexp.MustCompile(`(?i)\.exe$|(^|/)a\.out$`)

func (d *studentSorter) decide(p *studentFile) {
	problem := ""
	if len(p.problems) == 1 && (p.isCode || len(p.holds) > 0) {
		problem = p.problems[0]
	}
	if p.aside.kind != stray {
		p.decide(result.FileIgnored, problem, p.aside.reason)
		return
	}
	p.decide(result.FileInDoubt, problem, p.aside.reason)
	if p.ownerDoubt == "" {
		d.ask(p, p.aside.reason, p.aside.proposal, p.holds...)
	}
}
