package intake

import (
	"slices"

	"gavel/internal/result"
)

// decideRest decides on the pieces that no program holds.
// A problem that one of them may have been meant for is not judged, and not missing.
func (d *desk) decideRest(student *Student) {
	var lacking []string
	for _, problem := range d.Problems {
		if student.Work[problem.ID] == nil {
			lacking = append(lacking, problem.ID)
		}
	}
	rest := filter(d.pieces, func(p *piece) bool { return !p.used })
	for _, p := range filter(rest, (*piece).isLive) {
		d.setAsideUnused(p, lacking)
	}
	d.dismissEarlierStrays(rest, lacking)
	for _, p := range rest {
		if p.aside.kind == stray {
			d.holdFor(p, student, filterIDs(lacking, p.mayBeFor))
		}
	}
	d.questionClutter(rest, student)
	for _, p := range rest {
		d.decide(p)
	}
}

// setAsideUnused takes a piece of code. lacking lists the problems that have no program.
func (d *desk) setAsideUnused(p *piece, lacking []string) {
	switch {
	case p.leftOut != "":
		p.setAside(clutter, p.leftOut)
	case d.isForOther(p):
		p.setAside(clutter, forOtherProblem)
	case d.isInBuildFolder(p) && !slices.ContainsFunc(lacking, p.mayBeFor):
		p.setAside(clutter, "it lies among what a build made")
	case len(p.problems) == 1:
		p.makeStray("it is a header with no program", result.SettleFile(p.Path, "ignore", "true"))
	default:
		p.mayStart = p.mayStart || p.isSource()
		settlement := result.SettleFile(p.Path, "problem", result.ProblemWord)
		p.makeStray("its name does not say which problem it is for", settlement)
	}
}

func (p *piece) mayBeFor(problem string) bool {
	return p.problems == nil || slices.Contains(p.problems, problem)
}

func filterIDs(ids []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !keep(id) })
}

// dismissEarlierStrays lets a later attempt settle a stray, if it has a program for all that the stray may be for.
func (d *desk) dismissEarlierStrays(rest []*piece, lacking []string) {
	programs := filter(d.pieces, func(p *piece) bool { return p.used && p.isSource() })
	for _, p := range rest {
		if p.aside.kind != stray || slices.ContainsFunc(lacking, p.mayBeFor) {
			continue
		}
		// A report is not replaced by a program.
		if !p.isCode && p.Trouble == "" {
			continue
		}
		rivals := filter(programs, func(used *piece) bool { return slices.ContainsFunc(used.problems, p.mayBeFor) })
		isNotLater := func(used *piece) bool { return !isLater(used, p) }
		if rivals != nil && !slices.ContainsFunc(rivals, isNotLater) {
			p.setAside(dismissed, laterTakesPlace)
		}
	}
}

func (d *desk) holdFor(p *piece, student *Student, problems []string) {
	for _, problem := range problems {
		p.holds = append(p.holds, problem)
		if student.Work[problem] == nil {
			student.Work[problem] = heldWork(p.Path, "an upload needs attention")
		}
	}
}

// questionClutter asks about clutter where the work is not whole without it:
// where it is all that there is, or is named for a problem that has nothing else.
func (d *desk) questionClutter(rest []*piece, student *Student) {
	all := filter(rest, func(p *piece) bool { return p.aside.kind == clutter })
	hasNothing := len(student.Work) == 0
	for _, problem := range d.Problems {
		if student.Work[problem.ID] != nil {
			continue
		}
		suspects := filter(all, func(p *piece) bool { return slices.Contains(p.problems, problem.ID) })
		if hasNothing {
			suspects = all
		}
		if suspects == nil {
			continue
		}
		// The first is enough to show, and one that the student made says more than the LMS's receipt.
		p := prefer(suspects, func(p *piece) bool { return p.name != "" && p.Skipped == "" })[0]
		if p.aside.kind == clutter {
			p.makeStray("no program was handed in, and this is not one: "+p.aside.reason, result.Settlement{})
		}
		p.aside.settlement = p.aside.settlement.With(result.SettleOverride(d.student, problem.ID, "0"))
		d.holdFor(p, student, []string{problem.ID})
	}
}

func (d *desk) decide(p *piece) {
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
		d.attend(p, p.aside.reason, p.aside.settlement, p.holds...)
	}
}
