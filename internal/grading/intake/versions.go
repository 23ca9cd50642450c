package intake

import (
	"path/filepath"
	"slices"
	"strconv"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/pick"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func fingerprints(uploads []*upload) (files []result.Fingerprint) {
	for _, u := range uploads {
		if fingerprint := u.file.fingerprint(); fingerprint != "" {
			files = append(files, fingerprint)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

func uploadsIn(handedIn []*studentFile) (uploads []*upload) {
	for _, p := range handedIn {
		uploads = append(uploads, p.upload)
	}
	return uploads
}

// filesFor names the program for a problem, and all else of the student's own making that may be for it.
func (d *studentSorter) filesFor(problem string) result.WorkFiles {
	program := pick.Filter(d.handedIn, func(p *studentFile) bool { return slices.Contains(p.usedFor, problem) })
	other := pick.Filter(d.handedIn, func(p *studentFile) bool { return !p.isUsed() && p.mayBeFor(problem) && d.isOwnWork(p) })
	// A notebook is a report too, whose text may change while its program does not.
	other = append(other, pick.Filter(program, func(p *studentFile) bool { return lang.IsNotebook(p.name) })...)
	files := result.WorkFiles{Program: fingerprints(uploadsIn(program)), Other: fingerprints(uploadsIn(other))}
	// Such a program is newer work, though none of its files is.
	if d.lostFile[problem] {
		files.Program = append(files.Program, result.FingerprintOf(content.Key(files.Program)))
	}
	return files
}

// isOwnWork leaves out earlier attempts, and what an LMS, an editor or a build made.
func (d *studentSorter) isOwnWork(p *studentFile) bool {
	isEarlier := p.aside != nil && p.aside.kind == dismissed && p.aside.reason == laterTakesPlace
	isMade := p.name == "" || p.Skipped != "" || p.file.Compiled || toolFolder.MatchString(p.name)
	return !isEarlier && !isMade && (p.isCode || !d.isInBuildFolder(p))
}

// A lineCheck finds the lines under files that newer work has overtaken.
type lineCheck struct {
	ledger ruling.Ledger
	// earlier has the fingerprints that the folder had before this run, by their paths.
	earlier map[string][]result.Fingerprint
}

func newLineCheck(ledger ruling.Ledger, earlier []*Download) lineCheck {
	check := lineCheck{ledger: ledger, earlier: map[string][]result.Fingerprint{}}
	for _, download := range earlier {
		for _, file := range download.Files {
			check.earlier[file.Path] = append(check.earlier[file.Path], file.fingerprint())
		}
	}
	return check
}

// stands takes the files that a line names, and the later ones that it passes over.
func (c lineCheck) stands(rule FileRule, owner string, named, passedOver []*upload) bool {
	all := slices.Concat(named, passedOver)
	// A line is written on reading the last report, or else a dry run that shows its file for the first time.
	shown := slices.DeleteFunc(slices.Clone(all), func(u *upload) bool {
		before := c.earlier[u.Path]
		return !slices.Contains(before, u.file.fingerprint()) && !slices.Contains(before, "")
	})
	if !slices.ContainsFunc(named, func(u *upload) bool { return c.earlier[u.Path] != nil }) {
		shown = all
	}
	c.ledger.Record(fingerprints(all))
	seen := c.ledger.Seen(rule.Work, fingerprints(shown), rule.identity(owner))
	return ruling.AllSeen(fingerprints(all), seen)
}

// lapsed is the item that asks for a line again.
func (c lineCheck) lapsed(rule FileRule, named []*upload) result.Attention {
	line := result.FileLine{
		File:        rule.File,
		Student:     rule.Student,
		Problem:     rule.Problem,
		Ignore:      rule.Ignore,
		As:          rule.As,
		Work:        c.ledger.Record(fingerprints(named)),
		NeedsReason: true,
	}
	reason := "it has changed since " + placeOf(rule) + "; look at it again, and repeat or delete that line"
	return result.Attention{File: rule.File, Reason: reason, Settlement: line.Settlement()}
}

func placeOf(rule FileRule) string {
	return "the line at " + fault.Position{File: filepath.Base(rule.At.File), Line: rule.At.Line}.String()
}

// ofStudent lists the lines about a student's sorted files that no longer stand.
func (c lineCheck) ofStudent(d *studentSorter, student *Student) (items []result.Attention) {
	var rules []FileRule
	for _, p := range d.handedIn {
		if p.rule.File != "" && !slices.Contains(rules, p.rule) {
			rules = append(rules, p.rule)
		}
	}
	for _, problem := range d.Problems {
		c.ledger.Record(student.FilesFor(problem.ID).All())
	}
	for _, rule := range rules {
		named := pick.Filter(d.handedIn, func(p *studentFile) bool { return p.rule == rule })
		later := d.passedOver(rule, named)
		isMoot := rule.Problem != "" && !slices.ContainsFunc(named, (*studentFile).isUsed)
		stands := c.stands(rule, d.student, uploadsIn(named), uploadsIn(later))
		if isMoot || stands && rule.Work != "" {
			continue
		}
		item := c.lapsed(rule, uploadsIn(named))
		item.Student = d.student
		for _, problem := range d.Problems {
			if slices.ContainsFunc(named, func(p *studentFile) bool { return p.mayBeFor(problem.ID) }) {
				item.Holds = append(item.Holds, problem.ID)
			}
		}
		if later != nil {
			item.File = later[0].Path
			item.Reason = "it is newer than " + rule.File + ", which " + placeOf(rule) + " chooses; say which counts"
			choice := toChoose(rule.Problem, later)
			choice.choices = append(choice.choices, strconv.Quote(rule.File))
			item.Settlement = choice.settlement(item, student, c.ledger, nil)
		}
		if !stands {
			items = append(items, item)
			continue
		}
		files := fingerprints(uploadsIn(slices.Concat(named, later)))
		student.Lines = append(student.Lines, StandingLine{Identity: rule.identity(d.student), Files: files, Item: item, Holds: item.Holds})
	}
	return items
}

// A StandingLine is a line under files that names no version, and that stands as far as this folder knows.
// A shard's folder knows no earlier grading, so merge looks at such lines again.
type StandingLine struct {
	Identity content.Digest       `json:"identity"`
	Files    []result.Fingerprint `json:"files"`
	// Item and Holds are for when it has lapsed.
	Item  result.Attention `json:"item"`
	Holds []string         `json:"holds"`
}

// Lapsed holds a student's lines to a folder's ledger. shown is what its last report had of the student, if anything.
func (s *Student) Lapsed(ledger ruling.Ledger, shown result.Row) (items []result.Attention) {
	for _, line := range s.Lines {
		seen := line.Files
		if shown != nil {
			seen = shown.Files()
		}
		if !ruling.AllSeen(line.Files, ledger.Seen("", seen, line.Identity)) {
			line.Item.Holds = line.Holds
			items = append(items, line.Item)
		}
	}
	return items
}

func (r FileRule) identity(owner string) content.Digest {
	return content.Key(owner, r.File, r.Student, r.Problem, r.Ignore, r.As)
}

// passedOver lists the code for a line's problem that came after all that the line names, and that no line names.
func (d *studentSorter) passedOver(rule FileRule, named []*studentFile) []*studentFile {
	if rule.Problem == "" {
		return nil
	}
	return pick.Filter(d.handedIn, func(p *studentFile) bool {
		isNotBefore := func(chosen *studentFile) bool {
			return !isLater(p, chosen) && (p.reading != chosen.reading || p.file.Run <= chosen.file.Run)
		}
		isForIt := slices.Equal(p.problems, []string{rule.Problem})
		return p.isCode && isForIt && !p.isTest && !p.isUsed() && p.rule.File == "" && !slices.ContainsFunc(named, isNotBefore)
	})
}

// ofUnowned lists the lines that ignore files which are nobody's, and have changed since.
func (c lineCheck) ofUnowned(ignored []*upload) (items []result.Attention) {
	var rules []FileRule
	named := map[FileRule][]*upload{}
	for _, u := range ignored {
		if named[u.rule] == nil {
			rules = append(rules, u.rule)
		}
		named[u.rule] = append(named[u.rule], u)
	}
	for _, rule := range rules {
		if !c.stands(rule, "", named[rule], nil) {
			items = append(items, c.lapsed(rule, named[rule]))
		}
	}
	return items
}
