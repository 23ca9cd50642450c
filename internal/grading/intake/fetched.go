package intake

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// NewFetched is the download of a server's snapshot. It is the whole state, and so takes the place of the last one.
func NewFetched(source Source, snapshot *classroom.Snapshot, files []classroom.File) *Download {
	d := NewDownload(source, files)
	d.System = snapshot.System
	for _, handIn := range snapshot.HandIns {
		handIn.Files = nil
		d.HandIns = append(d.HandIns, handIn)
	}
	return d
}

func (d *Download) isFetched() bool { return d.System != "" }

// readFetched needs no layout, since the server has said whose each file is.
func (r *reading) readFetched() (uploads []classroom.Upload) {
	r.layout, r.lms = r.System, classroom.Fetched
	r.handIns = map[string]*classroom.HandIn{}
	for i := range r.HandIns {
		r.handIns[r.HandIns[i].Folder] = &r.HandIns[i]
	}
	for _, file := range r.Files {
		folder, name, _ := strings.Cut(file.Path, "/")
		uploads = append(uploads, cmp.Or(r.handIns[folder], &classroom.HandIn{}).Upload(file.File, name))
	}
	return uploads
}

// handIn is nil for an upload that was not fetched.
func (u *upload) handIn() *classroom.HandIn {
	folder, _, _ := strings.Cut(u.Path, "/")
	return u.reading.handIns[folder]
}

// Finder finds the student whom a server knows by some ids, from the likeliest. It gives "" for none.
func (o *Outcome) Finder() func(ids ...string) string {
	find := o.studentFinder()
	return func(ids ...string) string {
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
		if len(ids) == 0 {
			return ""
		}
		// The student may have been found by name.
		if number := o.Numbers[claim{lms: classroom.Fetched, id: ids[0]}.key()]; o.Students[number] != nil && o.matcher.rules.Aliases[ids[0]] == "" {
			return number
		}
		return find(ids)
	}
}

// AddFetched adds what the servers say of the work: when it was pushed, and what puts it in doubt.
func (o *Outcome) AddFetched(trustsCommitDates bool) {
	for _, s := range o.Students.Submissions() {
		if h := s.Work.handIn(); h != nil && h.Commit != "" {
			s.Work.Commit = h.Commit
			o.addPushTime(s, h, trustsCommitDates)
		}
	}
	find := o.Finder()
	for _, r := range o.readings {
		for i := range r.HandIns {
			h := &r.HandIns[i]
			for _, owner := range h.Owners {
				if student := find(owner); student != "" {
					o.askAboutDoubt(student, r, h)
					o.askAboutBranches(student, r, h)
					o.askAboutDeletedWork(student, r, h)
				}
			}
		}
	}
}

// handIn is nil for work that was not fetched. The work may be nil.
func (w *Work) handIn() *classroom.HandIn {
	if w == nil {
		return nil
	}
	for _, u := range w.uploads {
		if h := u.handIn(); h != nil {
			return h
		}
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// changeOf is that of a file, or of the archive that it lies in.
func changeOf(h *classroom.HandIn, name string) (change classroom.Change, isKnown bool) {
	for ; !isKnown && name != "."; name = path.Dir(name) {
		change, isKnown = h.Changes[name]
	}
	return change, isKnown
}

// addPushTime dates a program by the last of its own files to change.
func (o *Outcome) addPushTime(s Submission, h *classroom.HandIn, trustsCommitDates bool) {
	var span ruling.Span
	var dated time.Time
	folders := map[string]bool{}
	for _, u := range s.Work.uploads {
		change, isKnown := changeOf(h, u.Name)
		if !isKnown || u.handIn() != h {
			return
		}
		span.After, span.By, dated = later(span.After, change.After), later(span.By, change.By), later(dated, change.Dated)
		folders[path.Dir(u.Name)] = true
	}
	switch {
	case span.By.Sub(span.After) <= time.Minute:
		s.Work.Submitted = new(span.By)
	case trustsCommitDates:
		// No commit can have come before it was last seen missing, or after it was seen.
		if span.After = later(span.After, dated); span.After.Before(span.By) {
			span.By = span.After
		}
		span.After, s.Work.Submitted = span.By, new(span.By)
	}
	// Moving a file, or deleting code beside it, may or may not have made another program.
	for _, u := range s.Work.uploads {
		if change, _ := changeOf(h, u.Name); change.Moved.After(span.By) {
			span.By, span.Rearranged = change.Moved, u.Name
		}
	}
	for _, name := range o.deletedCode(h) {
		change := h.Changes[name]
		if !folders[path.Dir(name)] {
			continue
		}
		if trustsCommitDates && change.By.Sub(change.After) > time.Minute {
			change.By = later(change.After, change.Dated)
		}
		if named := o.sorter.names.in(name); (named == nil || slices.Contains(named, s.Problem)) && change.By.After(span.By) {
			span.By, span.Rearranged = change.By, name
		}
	}
	s.Work.Pushed = &span
}

func (o *Outcome) deletedCode(h *classroom.HandIn) (names []string) {
	for name, change := range h.Changes {
		if change.IsDeleted && isCode(o.sorter.Languages, name) && !isHandedOut(name) {
			names = append(names, name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

// askAboutDeletedWork keeps a problem whose program was in the repository from being missing.
func (o *Outcome) askAboutDeletedWork(student string, r *reading, h *classroom.HandIn) {
	works, problems := o.Students[student].Work, o.problemsOf(r)
	for _, name := range o.deletedCode(h) {
		named := o.sorter.names.in(name)
		for _, problem := range problems {
			if works[problem] == nil && (slices.Contains(named, problem) || named == nil && len(problems) == 1) {
				works[problem] = heldWork("", message.New("held"))
				item := result.Attention{Student: student, File: h.Folder + "/" + name, Holds: []string{problem}}
				item.Reason = "it was deleted from the repository, which has nothing else for " + problem
				o.Ask(item, result.OverridesKey)
			}
		}
	}
}

// problemsOf lists those being graded that a download may hold.
func (o *Outcome) problemsOf(r *reading) (ids []string) {
	for _, p := range o.sorter.Problems {
		if r.Problem == "" || r.Problem == p.ID {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// askAboutDoubt holds the work that a hand-in's doubt is about. If it could not be read, nothing is missing either.
func (o *Outcome) askAboutDoubt(student string, r *reading, h *classroom.HandIn) {
	if h.Doubt == "" {
		return
	}
	works := o.Students[student].Work
	judged := result.Attention{Student: student, File: h.Folder, Reason: h.Doubt, About: h.About}
	unknown := result.Attention{Student: student, File: h.Folder, Reason: h.Doubt}
	for _, problem := range o.problemsOf(r) {
		if works[problem].handIn() == h {
			judged.Holds = append(judged.Holds, problem)
		} else if works[problem] == nil && h.IsUnread {
			works[problem] = heldWork("", message.New("held"))
			unknown.Holds = append(unknown.Holds, problem)
		}
	}
	if judged.Holds != nil {
		o.Ask(judged, result.ReviewedKey)
	}
	if unknown.Holds != nil {
		o.Ask(unknown, result.OverridesKey)
	}
}

// askAboutBranches holds each problem for which another branch may have work. New work there is a new question.
func (o *Outcome) askAboutBranches(student string, r *reading, h *classroom.HandIn) {
	works := o.Students[student].Work
	for _, problem := range o.problemsOf(r) {
		blobs, branches, first := []string{}, map[string]bool{}, ""
		for _, file := range h.Unmerged {
			named := o.sorter.names.in(file.Name)
			_, isIgnored := o.sorter.Rules.ignoring(file.Name)
			if isCode(o.sorter.Languages, file.Name) && !isIgnored && !isHandedOut(file.Name) && (named == nil || slices.Contains(named, problem)) {
				blobs, branches[file.Branch], first = append(blobs, file.Blob), true, cmp.Or(first, file.Name)
			}
		}
		if first == "" {
			continue
		}
		others := slices.Sorted(maps.Keys(branches))
		item := result.Attention{Student: student, File: h.Folder + "/" + first, Holds: []string{problem}}
		item.Reason = fmt.Sprintf("the branch %s has work for %s that %s lacks", text.List(others), problem, h.Branch)
		if works[problem] == nil {
			works[problem] = heldWork("", message.New("held"))
			item.Settlement = result.Settlement{Key: "branches", Settle: strconv.Quote(student) + ": " + strconv.Quote(others[0])}
			o.Attention = append(o.Attention, item)
			continue
		}
		item.About = "branch" + string(content.Key(blobs))[:6]
		item.Reason += fmt.Sprintf("; a review lets %s count, and branches: {%s: %s} grades the other", h.Branch, student, others[0])
		o.Ask(item, result.ReviewedKey)
	}
}
