package intake

import (
	"cmp"
	"path"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// An assembly picks the files of one student's program for one problem.
type assembly struct {
	*studentSorter
	problem Problem
	// canStart remembers the answers of mayStart.
	canStart map[*studentFile]bool
}

// assemble returns nil if nothing is plainly for the problem.
func (d *studentSorter) assemble(problem Problem) (*Work, error) {
	a := &assembly{studentSorter: d, problem: problem, canStart: map[*studentFile]bool{}}
	candidates := a.candidates()
	if !a.hasOwnCode(candidates...) {
		for _, p := range candidates {
			p.setAside(dismissed, "it is only the starter code")
		}
		return nil, nil //nolint:nilnil // Whether the problem is missing depends on the other files.
	}
	startsElsewhere := a.startsElsewhere(candidates)
	var starts []*studentFile
	if !startsElsewhere {
		starts = a.starts(candidates)
	}
	isInDoubt := len(starts) > 1
	var files []*studentFile
	if isInDoubt {
		files = a.withImports(starts, a.mayJoin)
	} else {
		files = a.programOf(starts, candidates)
	}
	if runners := a.runnersLeftOut(files); runners != nil && !startsElsewhere {
		starts = slices.Concat(runners, starts)
		files = slices.Concat(runners, files)
		isInDoubt = true
	}
	if !isInDoubt {
		files = slices.Concat(files, a.companions(files))
	}
	for _, p := range files {
		p.usedFor = append(p.usedFor, problem.ID)
	}
	for _, p := range pick.Filter(starts, a.mayStart) {
		p.startOf = append(p.startOf, problem.ID)
	}
	a.noteLeftOut(candidates, files)
	if isInDoubt {
		return a.doubtStart(starts, files), nil
	}
	return a.read(starts, files)
}

// isOwnCode is false for a file that is as it was handed out, unless a person has chosen it. A notebook may have new text.
func (a *assembly) isOwnCode(p *studentFile) bool {
	isStarter := func(l *lang.Language) bool { return l.Takes(p.name) && a.problem.Loader.IsStarter(l, p.text) }
	return p.isChosen() || lang.IsNotebook(p.name) || !slices.ContainsFunc(a.problem.Loader.Allowed, isStarter)
}

func (a *assembly) hasOwnCode(files ...*studentFile) bool {
	return slices.ContainsFunc(files, a.isOwnCode) || slices.ContainsFunc(a.withImports(files, a.mayJoin), a.isOwnCode)
}

// runnersLeftOut lists the starts that import a program which has none of its own. Their names made them
// a test or another problem's work, but the program is not whole without them.
func (a *assembly) runnersLeftOut(files []*studentFile) []*studentFile {
	if slices.ContainsFunc(files, a.mayStart) || slices.ContainsFunc(files, (*studentFile).isChosen) {
		return nil
	}
	isInProgram := setOf(files)
	return pick.Filter(a.handedIn, func(p *studentFile) bool {
		isLeftOut := p.isTestByName || p.isLive() && a.isForOther(p)
		if !isLeftOut || !a.mayStart(p) {
			return false
		}
		return slices.ContainsFunc(a.imports(p), func(imported *studentFile) bool { return isInProgram[imported] })
	})
}

func (a *assembly) mayStart(p *studentFile) bool {
	if _, known := a.canStart[p]; !known {
		a.canStart[p] = p.isSource() && p.language.MayStart(p.asFile(), a.problem.Function)
		p.mayStart = p.mayStart || a.canStart[p]
	}
	return a.canStart[p]
}

func (a *assembly) isFor(p *studentFile) bool {
	return slices.Equal(p.problems, []string{a.problem.ID})
}

// mayJoin keeps out the other program that a shared header's name would bring along.
func (a *assembly) mayJoin(p *studentFile) bool {
	return !p.isSource() || !p.language.HasOneStart() || !a.mayStart(p) || a.isFor(p)
}

// candidates lists the code that is said to be for the problem, and any that runs it.
func (a *assembly) candidates() []*studentFile {
	own := pick.Filter(a.live(), a.isFor)
	importers := a.importers(pick.Filter(a.live(), func(p *studentFile) bool { return len(p.problems) == 1 && !a.isFor(p) }))
	own = pick.Filter(own, func(p *studentFile) bool { return !a.servesItsFolder(p, importers[p]) })
	if !slices.ContainsFunc(own, a.isProgramAlone) && len(a.Problems) > 1 {
		return nil
	}
	isOwn := setOf(own)
	// Of main.py, which imports add.py, only the import says what it is for.
	return pick.Filter(a.live(), func(p *studentFile) bool {
		return isOwn[p] || p.problems == nil && a.mayStart(p) && a.runsOnly(p, isOwn)
	})
}

// runsOnly reports whether a file imports some of this problem's files, and no other problem's.
func (a *assembly) runsOnly(p *studentFile, isOwn map[*studentFile]bool) bool {
	placed := pick.Filter(a.imports(p), func(imported *studentFile) bool { return imported.problems != nil })
	return placed != nil && !slices.ContainsFunc(placed, func(imported *studentFile) bool { return !isOwn[imported] })
}

// servesItsFolder recognises mul/add.py as a part of mul, which imports it.
func (a *assembly) servesItsFolder(p *studentFile, importers []*studentFile) bool {
	folders := a.names.in(path.Dir(p.name))
	if p.rule.Problem != "" || len(folders) != 1 || folders[0] == a.problem.ID {
		return false
	}
	return slices.ContainsFunc(importers, func(other *studentFile) bool { return slices.Equal(other.problems, folders) })
}

// starts lists the files in which the program may start, of those that count: the ones that a person
// chose, or else those of the last attempt, less any in a build's folders if the program is plainly outside.
func (a *assembly) starts(candidates []*studentFile) []*studentFile {
	candidates = pick.Filter(candidates, (*studentFile).isSource)
	// A chosen file in which nothing can start joins the program that is there.
	if others := pick.Filter(candidates, func(p *studentFile) bool { return !a.isChosenHelper(p) }); slices.ContainsFunc(others, a.mayStart) {
		candidates = others
	}
	candidates = pick.Prefer(candidates, func(p *studentFile) bool { return p.rule.Problem != "" })
	if chosen := a.chosenStart(pick.Filter(candidates, (*studentFile).isChosen)); chosen != nil {
		return []*studentFile{chosen}
	}
	named := pick.Filter(latest(candidates), func(p *studentFile) bool { return a.problem.Loader.IsEntry(p.language, p.name) })
	if len(named) == 1 {
		a.mayStart(named[0])
		return named
	}
	if len(candidates) == 1 {
		a.mayStart(candidates[0])
		return candidates
	}
	importers := a.importers(candidates)
	starts := pick.Filter(candidates, a.mayStart)
	starts = pick.Prefer(starts, func(p *studentFile) bool { return !a.isImportedModule(p, importers[p]) })
	// A compiler joins the starter's start with the student's other files, whatever it imports.
	starts = pick.Prefer(starts, func(p *studentFile) bool {
		return a.hasOwnCode(p) || !p.language.IsScript() && !a.problem.Loader.IsBlankStarter(p.language, p.text)
	})
	// A later attempt that has lost its start is still the one that counts.
	broken := pick.Filter(candidates, func(p *studentFile) bool { return a.isBrokenAttempt(p, starts, importers[p]) })
	starts = latest(append(starts, broken...))
	// Beside a script, a notebook is its draft or a write-up.
	starts = pick.Prefer(starts, func(p *studentFile) bool { return !lang.IsNotebook(p.name) })
	bestOutside := 0
	for _, p := range starts {
		if !a.isInBuildFolder(p) {
			bestOutside = max(bestOutside, a.likeliness(p))
		}
	}
	return pick.Filter(starts, func(p *studentFile) bool {
		return !a.isInBuildFolder(p) || bestOutside == 0 || a.likeliness(p) > bestOutside
	})
}

// chosenStart is the one file that a line names, or else that of the last line if it was written about them all.
// It is nil if there is neither.
func (a *assembly) chosenStart(chosen []*studentFile) *studentFile {
	if chosen == nil {
		return nil
	}
	last := slices.MaxFunc(chosen, func(x, y *studentFile) int { return cmp.Compare(x.rule.order, y.rule.order) })
	if len(chosen) == 1 {
		return last
	}
	a.ledger.Record(a.filesFor(a.problem.ID).All())
	if last.rule.Work != "" && ruling.AllSeen(fingerprints(uploadsIn(chosen)), a.ledger.Seen(last.rule.Work, nil)) {
		return last
	}
	return nil
}

func (a *assembly) isChosenHelper(p *studentFile) bool {
	return p.isChosen() && p.language.HasOneStart() && !a.mayStart(p)
}

// likeliness is 2 for a file that is named for the problem, 1 for one named as a start usually is, and else 0.
func (a *assembly) likeliness(p *studentFile) int {
	switch {
	case slices.Contains(a.names.in(path.Base(p.name)), a.problem.ID):
		return 2
	case lang.IsUsualStart(p.name):
		return 1
	default:
		return 0
	}
}

// isBrokenAttempt recognises a source with no start that came after every start, and that nothing imports.
func (a *assembly) isBrokenAttempt(p *studentFile, starts, importers []*studentFile) bool {
	isAfter := func(start *studentFile) bool { return isLater(p, start) }
	isAfterAll := len(starts) > 0 && len(pick.Filter(starts, isAfter)) == len(starts)
	return !a.mayStart(p) && len(importers) == 0 && isAfterAll
}

// isImportedModule reports whether a file's own start is only there to try it out, since the program imports it.
// That is clear only if the importer has the name of a program. Beside add.py, check_add.py has not.
func (a *assembly) isImportedModule(p *studentFile, importers []*studentFile) bool {
	if p.language.HasOneStart() || lang.IsUsualStart(p.name) {
		return false
	}
	if p.language.IsKnownByImports() && a.likeliness(p) == 0 {
		return len(importers) > 0
	}
	return slices.ContainsFunc(importers, func(importer *studentFile) bool {
		if lang.IsUsualStart(importer.name) || a.names.isID(lang.Stem(importer.name)) {
			return a.likeliness(importer) > 0
		}
		return a.likeliness(importer) > a.likeliness(p)
	})
}

// programOf lists the files that go with a start, or with none: what it imports, and the helpers handed in with it.
func (a *assembly) programOf(starts, candidates []*studentFile) []*studentFile {
	if len(starts) == 0 {
		candidates = pick.Prefer(candidates, func(p *studentFile) bool { return p.rule.Problem != "" })
		files := pick.Prefer(latest(candidates), func(p *studentFile) bool { return !a.isInBuildFolder(p) })
		return a.withImports(files, a.mayJoin)
	}
	start := starts[0]
	isCandidate := setOf(candidates)
	isOthers := a.othersImports()
	helpers := pick.Filter(a.live(), func(p *studentFile) bool {
		if p == start || isCandidate[p] && p.isSource() && a.isChosenHelper(p) && start.language.Takes(p.name) {
			return true
		}
		return (isCandidate[p] || a.needsNoImport(p, start, isOthers)) && a.isHelper(p, start)
	})
	return a.withImports(helpers, a.mayJoin)
}

// needsNoImport reports whether a file that is not said to be for the problem may still be built with its start.
// Any program may use a header, and a compiler joins a file that lies beside the program.
func (a *assembly) needsNoImport(p, start *studentFile, isOthers map[*studentFile]bool) bool {
	if p.problems == nil && !p.isSource() {
		return true
	}
	if start.language.IsScript() || path.Dir(p.name) != path.Dir(start.name) || isOthers[p] {
		return false
	}
	// Beside main.go, stack.go is a helper even if the course has a problem called stack.
	return p.problems == nil || a.isForOther(p) && lang.IsUsualStart(start.name)
}

// othersImports is the set of files that other problems' files import.
func (a *assembly) othersImports() map[*studentFile]bool {
	isImported := map[*studentFile]bool{}
	for _, other := range a.live() {
		if other.problems == nil || a.isFor(other) {
			continue
		}
		for _, imported := range a.imports(other) {
			isImported[imported] = true
		}
	}
	return isImported
}

// isHelper reports whether a file can be built along with a start, and is of its attempt or a later one.
func (a *assembly) isHelper(p, start *studentFile) bool {
	isByProduct := a.isInBuildFolder(p) && !a.isInBuildFolder(start)
	if isByProduct || isLater(start, p) || isPassedOver(p, start) {
		return false
	}
	return start.language.Takes(p.name) && !a.mayStart(p) && !lang.IsNotebook(p.name)
}

// isPassedOver reports whether a person, by choosing a start or its folder, has left a file out.
func isPassedOver(p, start *studentFile) bool {
	if start.rule.Problem == "" {
		return false
	}
	isOutsideFolder := !start.isChosen() && !start.rule.covers(p.Path)
	return isOutsideFolder || isLater(p, start)
}

// noteLeftOut says why each candidate that is no part of the program is none. Another problem may still use it.
func (a *assembly) noteLeftOut(candidates, files []*studentFile) {
	isUsed := setOf(files)
	for _, p := range candidates {
		isBefore := func(used *studentFile) bool { return isLater(used, p) }
		switch {
		case isUsed[p]:
		case p.rule.File == "" && slices.ContainsFunc(files, isBefore):
			p.leftOut = laterTakesPlace
		case slices.ContainsFunc(files, func(used *studentFile) bool { return used.rule.Problem != "" }):
			p.leftOut = "the assignment file chooses another upload"
		case a.isInBuildFolder(p):
			p.leftOut = "it lies among what a build made"
		default:
			p.leftOut = "the program does not use it"
		}
	}
}

// doubtStart holds work that has several programs.
func (a *assembly) doubtStart(starts, files []*studentFile) *Work {
	reason := message.New("program_unclear", a.problem.ID)
	likeliestFirst := slices.SortedStableFunc(slices.Values(starts), func(x, y *studentFile) int {
		return cmp.Or(a.likeliness(y)-a.likeliness(x), text.CompareNatural(y.Attempt, x.Attempt))
	})
	for _, p := range starts {
		a.ask(p, reason.English, toChoose(a.problem.ID, likeliestFirst), a.problem.ID)
	}
	return a.hold(files, reason)
}

// hold is the work of some files that get no score yet.
func (a *assembly) hold(files []*studentFile, reason message.Message) *Work {
	work := a.newWork(files)
	work.Doubt = message.Doubt(reason)
	for _, p := range files {
		p.decide(result.FileInDoubt, a.problem.ID, reason.English)
	}
	return work
}
