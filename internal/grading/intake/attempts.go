package intake

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
)

const laterTakesPlace = "a later upload takes its place"

// isLater reports whether a was surely handed in after b. Files of one attempt are neither's later.
func isLater(a, b *studentFile) bool {
	switch {
	case a.submitted != nil && b.submitted != nil && !a.submitted.Equal(*b.submitted):
		return a.submitted.After(*b.submitted)
	case a.submitted != nil && b.submitted != nil && a.name != b.name:
		return false
	case a.Attempt != "" && b.Attempt != "" && a.Attempt != b.Attempt:
		// Canvas numbers each file, so within one download only a file's own later copy is later.
		isOrdered := a.reading != b.reading || attachment(a) == attachment(b)
		return isOrdered && text.CompareNatural(a.Attempt, b.Attempt) > 0
	case a.reading == b.reading:
		return false
	default:
		return cmp.Or(a.arrival(b).file.Run-b.arrival(a).file.Run, a.arrival(b).reading.order-b.arrival(a).reading.order) > 0
	}
}

// arrival is the copy that orders a file against another. Bytes that an LMS has again do not come after work by mail.
func (p *studentFile) arrival(other *studentFile) *studentFile {
	if p.reading.lms != other.reading.lms {
		return p.first
	}
	return p
}

// latest keeps the newest files, including ties.
func latest(handedIn []*studentFile) []*studentFile {
	if len(handedIn) < 2 {
		return handedIn
	}
	// An attempt may have thousands of files, and one stands for them all.
	type attempt struct {
		reading          *reading
		run              int
		time, attachment string
	}
	firsts := map[attempt]*studentFile{}
	for _, p := range handedIn {
		key := attempt{reading: p.reading, run: p.file.Run, time: p.Time, attachment: p.Attempt}
		if firsts[key] == nil {
			firsts[key] = p
		}
	}
	kept := pick.Filter(handedIn, func(p *studentFile) bool {
		for _, other := range firsts {
			if isLater(other, p) {
				return false
			}
		}
		return true
	})
	if kept == nil {
		return handedIn // Uploads by different ways may contradict each other.
	}
	return kept
}

// attachment is the name of what a later upload replaces whole: on Canvas a file or an archive, and elsewhere a file.
func attachment(p *studentFile) string {
	name := p.name
	if p.Attempt != "" {
		name, _, _ = strings.Cut(name, "/")
	}
	return path.Join(p.Folder, name)
}

// setAsideEarlierAttempts leaves out each file that was handed in again, unless a person has chosen it.
func (d *studentSorter) setAsideEarlierAttempts() {
	type use struct{ problem, attachment string }
	copies := map[use][]*studentFile{}
	for _, p := range d.handedIn {
		if p.rule.Ignore {
			p.setAside(dismissed, ruleSaysIgnore)
		} else if p.rule.Problem == "" && p.name != "" {
			key := use{problem: p.reading.assumedProblem(), attachment: attachment(p)}
			copies[key] = append(copies[key], p)
		}
	}
	for _, all := range copies {
		type series struct {
			lms  classroom.LMS
			name string
		}
		alike := map[series][]*studentFile{}
		for _, p := range all {
			key := series{lms: p.reading.lms, name: p.name}
			alike[key] = append(alike[key], p)
		}
		for _, each := range alike {
			for _, p := range latest(each) {
				p.first = firstCopy(p, each)
			}
		}
		isLast := setOf(latest(all))
		for _, p := range all {
			if !isLast[p] {
				p.setAside(dismissed, laterTakesPlace)
			}
		}
	}
}

// firstCopy goes back through the copies of a file for as long as they have the same bytes.
func firstCopy(last *studentFile, earlier []*studentFile) *studentFile {
	for last.file.fingerprint() != "" {
		earlier = pick.Filter(earlier, func(p *studentFile) bool { return p != last && isLater(last, p) })
		before := latest(earlier)
		if len(before) != 1 || before[0].file.fingerprint() != last.file.fingerprint() {
			break
		}
		last = before[0]
	}
	return last
}

// extendLines carries what a line under files says of a file over to its other attempts, and gives the file its name.
func (d *studentSorter) extendLines() {
	for _, named := range pick.Filter(d.handedIn, func(p *studentFile) bool { return p.rule.File == p.Path }) {
		for _, p := range pick.Filter(d.handedIn, func(p *studentFile) bool { return p.rule.File == "" && p.name == named.name }) {
			if named.rule.Ignore && p.file.fingerprint() == named.file.fingerprint() {
				p.setAside(dismissed, ruleSaysIgnore)
			} else if p.problems == nil && named.rule.Problem != "" {
				p.problems = named.problems
			}
		}
	}
	for _, p := range d.handedIn {
		if p.isChosen() && p.rule.As != "" {
			p.name = path.Join(path.Dir(p.name), p.rule.As)
		}
	}
}

func setOf(handedIn []*studentFile) map[*studentFile]bool {
	set := make(map[*studentFile]bool, len(handedIn))
	for _, p := range handedIn {
		set[p] = true
	}
	return set
}

// restoreOwnNumbers gives back the number in a name such as lab-2.py, where that is not one that Canvas added.
func (d *studentSorter) restoreOwnNumbers() {
	copies := map[string][]*studentFile{}
	for _, p := range d.handedIn {
		if p.Attempt != "" {
			copies[attachment(p)] = append(copies[attachment(p)], p)
		}
	}
	for _, all := range copies {
		// Canvas adds a number only to a name that it has had without one.
		hasPlain := slices.ContainsFunc(all, func(p *studentFile) bool { return p.NumberedName == "" })
		numbers := map[string]bool{}
		for _, p := range all {
			if first, _, _ := strings.Cut(p.NumberedName, "/"); d.numberNamesProblem(first) {
				numbers[first] = true
			}
		}
		isSeries := len(numbers) > 1 && !hasPlain
		for _, p := range all {
			if p.NumberedName != "" && (isSeries || d.needsNumber(p)) {
				p.name = p.NumberedName
			}
		}
	}
}

// numberNamesProblem reports whether the number at the end of a name such as hw-2.py is a problem being graded.
func (d *studentSorter) numberNamesProblem(name string) bool {
	name = stem(name)
	return len(d.Problems) > 1 && d.isGraded(name[strings.LastIndex(name, "-")+1:])
}

// needsNumber reports whether a problem's id is in the name only with its number, as lab-2's is.
func (d *studentSorter) needsNumber(p *studentFile) bool {
	without := d.names.in(p.name)
	return slices.ContainsFunc(d.names.in(p.NumberedName), func(id string) bool {
		return !isWeak(id) && !slices.Contains(without, id)
	})
}
