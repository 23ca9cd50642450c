package intake

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// A reading is a download with its names understood.
type reading struct {
	*Download
	// order is its place among the downloads, from the oldest.
	order   int
	layout  string
	lms     classroom.LMS
	uploads []*upload
	// handIns has those of a fetched download, by their folders.
	handIns map[string]*classroom.HandIn
}

// An upload is one file of a reading, and what becomes of it.
type upload struct {
	classroom.Upload
	reading *reading
	file    *File
	rule    FileRule
	// submitted is nil if the name gives no time that is understood.
	submitted *time.Time

	// owners are the students whom it counts for.
	owners []string
	// ownerDoubt, if set, says why it counts for nobody yet.
	ownerDoubt string
	// isStrangers says that its owner is not on the roster.
	isStrangers bool
	// mayStart says that it is source code in which a program could start.
	mayStart bool
	decision result.FileDecision
}

// decide records what became of the file. One that serves several problems or students keeps its weightiest decision.
func (u *upload) decide(decision result.Decision, problem, reason string) {
	weights := []result.Decision{"", result.FileIgnored, result.FileGraded, result.FileInDoubt}
	if slices.Index(weights, decision) <= slices.Index(weights, u.decision.Decision) {
		return
	}
	u.decision = result.FileDecision{
		Path:     u.Path,
		Source:   u.reading.Path,
		Problem:  problem,
		Decision: decision,
		Reason:   reason,
	}
	if len(u.owners) > 0 {
		u.decision.Student = u.owners[0]
	}
	if len(u.owners) > 1 && decision == result.FileGraded {
		u.decision.Reason += ", for the group of " + text.List(u.owners)
	}
}

func readAll(rules Rules, names problemNames, downloads []*Download, isKnown func(string) bool) ([]*reading, error) {
	var readings []*reading
	var all, blackboard [][]classroom.Upload
	for order, download := range downloads {
		r := &reading{Download: download, order: order}
		uploads, err := r.readNames(names, isKnown)
		if err != nil {
			return nil, err
		}
		readings = append(readings, r)
		all = append(all, uploads)
		if r.lms == classroom.Blackboard {
			blackboard = append(blackboard, uploads)
		}
	}
	classroom.DropAssignments(blackboard, isKnown)
	for i, r := range readings {
		if err := r.addUploads(all[i], rules); err != nil {
			return nil, err
		}
	}
	return readings, nil
}

// readNames finds the download's layout, and returns an upload for each of its files.
func (r *reading) readNames(names problemNames, isKnown func(string) bool) (uploads []classroom.Upload, err error) {
	if r.isFetched() {
		return r.readFetched(), nil
	}
	var files []classroom.File
	for _, file := range r.Files {
		files = append(files, file.File)
	}
	if r.Student != "" {
		r.layout = "one student's files"
		for _, file := range files {
			uploads = append(uploads, classroom.Upload{File: file, ID: r.Student, Name: file.Path})
		}
		return uploads, nil
	}
	uploads, layout, err := classroom.Recognise(files, r.Pattern, isKnown)
	if err != nil {
		return nil, err
	}
	if layout == nil {
		r.layout = "a folder or file for each student"
		return readByHand(files, classroom.IsArchive(r.Path), names, isKnown), nil
	}
	r.layout = layout.Name
	r.lms = layout.LMS
	return uploads, nil
}

func (r *reading) addUploads(uploads []classroom.Upload, rules Rules) error {
	// A time that is not understood matters here only if a student has another.
	unclear := map[string]error{}
	times := map[string]string{}
	for i, named := range uploads {
		u := &upload{Upload: named, reading: r, file: r.Files[i], rule: rules.ruleFor(named.Path)}
		r.uploads = append(r.uploads, u)
		if u.Time == "" {
			continue
		}
		moment, err := classroom.ParseTime(u.Time, cmp.Or(rules.Zone, time.UTC))
		if err == nil {
			u.submitted = &moment.Start
		} else {
			unclear[u.ID] = fault.In(u.Path).Errorf("%w", err)
		}
		if other, has := times[u.ID]; has && other != u.Time && unclear[u.ID] != nil {
			return unclear[u.ID]
		}
		times[u.ID] = u.Time
	}
	return nil
}

func (r *reading) count(decision result.Decision) (files int) {
	for _, u := range r.uploads {
		if u.decision.Decision == decision && !u.file.Replaced {
			files++
		}
	}
	return files
}

// students lists those who have a file in the download.
func (r *reading) students() []string {
	students := map[string]bool{}
	for _, u := range r.uploads {
		for _, owner := range u.owners {
			students[owner] = true
		}
	}
	return slices.SortedFunc(maps.Keys(students), text.CompareNatural)
}

// The reasons that more than one step gives.
const (
	ruleSaysIgnore = "the assignment file says to ignore it"
	madeByLMS      = "the LMS made it"
)

func matchesIgnore(pattern string) string { return fmt.Sprintf("it matches %s under ignore:", pattern) }

// decideUnowned decides on the files that are no student's.
func decideUnowned(rules Rules, readings []*reading, lines lineCheck) (items []result.Attention) {
	var ignored []*upload
	for _, r := range readings {
		entries := map[string][]*upload{}
		var unnamed []*upload
		for _, u := range r.uploads {
			if len(u.owners) > 0 || u.file.Replaced {
				continue
			}
			entries[r.entryOf(u)] = append(entries[r.entryOf(u)], u)
			pattern, isIgnored := rules.ignoring(u.Path)
			switch {
			case u.rule.Ignore:
				u.decide(result.FileIgnored, "", ruleSaysIgnore)
				ignored = append(ignored, u)
			case u.Skipped != "":
				u.decide(result.FileIgnored, "", u.Skipped)
			case u.Name == "":
				u.decide(result.FileIgnored, "", madeByLMS)
			case isIgnored:
				u.decide(result.FileIgnored, "", matchesIgnore(pattern))
			default:
				u.decide(result.FileInDoubt, "", "its name does not say whose it is")
				unnamed = append(unnamed, u)
			}
		}
		settlements := map[string]result.Settlement{}
		for _, u := range unnamed {
			entry := r.entryOf(u)
			if settlements[entry].Key == "" {
				work := lines.ledger.Record(fingerprints(entries[entry]))
				settlements[entry] = result.FileLine{File: entry, Student: result.StudentWord, Work: work}.Settlement()
			}
			items = append(items, result.Attention{File: u.Path, Reason: u.decision.Reason, Settlement: settlements[entry]})
		}
	}
	return append(items, lines.ofUnowned(ignored)...)
}

// entryOf is the folder or archive that an upload with no owner lies in, or else the upload's own path.
func (r *reading) entryOf(u *upload) string {
	root := strings.TrimSuffix(u.Path, u.Name)
	entry, _, _ := strings.Cut(u.Name, "/")
	return path.Join(root, entry)
}

// manyPrograms is more than one student's files would hold of programs that cannot be placed.
const manyPrograms = 4

// checkPlausible stops at a download whose layout has not been understood.
func checkPlausible(readings []*reading) error {
	for _, r := range readings {
		// A later download may have all of its files again.
		isReplaced := slices.ContainsFunc(r.Files, func(f *File) bool { return f.Replaced })
		if !r.isGiven || r.Student != "" || isReplaced || r.isFetched() {
			continue
		}
		students := r.students()
		if len(students) == 0 {
			return fmt.Errorf("%s holds no student's work that gavel can recognise; "+
				"describe its names with --pattern", r.Path)
		}
		programs := r.mostProgramsInDoubt()
		if len(students) <= 2 && len(programs) >= manyPrograms && r.lms == "" {
			return fault.In(r.Path).Errorf("read as %s, it has only %s (%s), with %d separate programs (%s); "+
				"give the folder that holds the students, describe the names with --pattern, "+
				"or pass --as for one student's work",
				r.layout, text.Count(len(students), "student"), text.List(students),
				len(programs), text.List(programs[:3]))
		}
	}
	return nil
}

// mostProgramsInDoubt lists the programs that could not be placed, of the student who has the most.
func (r *reading) mostProgramsInDoubt() (most []string) {
	byStudent := map[string][]string{}
	for _, u := range r.uploads {
		if !u.mayStart || u.decision.Decision != result.FileInDoubt {
			continue
		}
		student := u.decision.Student
		byStudent[student] = append(byStudent[student], u.Path)
		if len(byStudent[student]) > len(most) {
			most = byStudent[student]
		}
	}
	return most
}
