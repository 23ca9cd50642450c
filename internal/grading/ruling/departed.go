package ruling

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

const vanishedCause = "neither the roster nor any work names the student now"

// moves follows students from one grading to the next.
type moves struct {
	before map[string]result.Record
	after  map[string]result.Record
	// newOwners lists, for each upload, the students whom it counts for and did not before.
	newOwners map[string][]string
	// newcomers lists the students who are new, by their names.
	newcomers map[string][]string
	isIgnored map[string]bool
}

func newMoves(before, after []result.Record, files []result.FileDecision) moves {
	m := moves{
		before:    map[string]result.Record{},
		after:     map[string]result.Record{},
		newOwners: map[string][]string{},
		newcomers: map[string][]string{},
		isIgnored: map[string]bool{},
	}
	for _, record := range before {
		m.before[record.Student] = record
	}
	for _, record := range after {
		m.after[record.Student] = record
		then, wasThere := m.before[record.Student]
		if !wasThere && record.Name != "" {
			m.newcomers[record.Name] = append(m.newcomers[record.Name], record.Student)
		}
		for _, upload := range uploadsOf(record) {
			if !slices.Contains(uploadsOf(then), upload) {
				m.newOwners[upload] = append(m.newOwners[upload], record.Student)
			}
		}
	}
	for _, file := range files {
		m.isIgnored[file.Path] = file.Decision == result.FileIgnored
		// A namesake had the upload already, as work that might be theirs.
		if file.Decision == result.FileGraded && m.newOwners[file.Path] == nil && !m.wasJudged(file) {
			m.newOwners[file.Path] = []string{file.Student}
		}
	}
	return m
}

func (m moves) wasJudged(file result.FileDecision) bool {
	return slices.ContainsFunc(m.before[file.Student].Results.Only(file.Problem), func(g result.Graded) bool {
		return g.SourceHash != ""
	})
}

func uploadsOf(record result.Record) (uploads []string) {
	for _, g := range record.Results {
		if g.Submission != "" && !slices.Contains(uploads, g.Submission) {
			uploads = append(uploads, g.Submission)
		}
	}
	return uploads
}

// gone lists the students who are no longer in the class, as they were.
func (m moves) gone() (records []result.Record) {
	for _, id := range slices.SortedFunc(maps.Keys(m.before), text.CompareNatural) {
		if _, stays := m.after[id]; !stays {
			records = append(records, m.before[id])
		}
	}
	return records
}

// explain says what became of a student who is gone. It is "" if nothing accounts for that.
func (m moves) explain(gone result.Record) string {
	uploads := uploadsOf(gone)
	if uploads == nil {
		if namesakes := m.newcomers[gone.Name]; len(namesakes) == 1 {
			return "the student now has the number " + namesakes[0]
		}
		return ""
	}
	var owners []string
	for _, upload := range uploads {
		if m.newOwners[upload] == nil && !m.isIgnored[upload] {
			return ""
		}
		owners = append(owners, m.newOwners[upload]...)
	}
	if owners == nil {
		return "the student's files no longer count"
	}
	slices.SortFunc(owners, text.CompareNatural)
	return "the work now counts for " + text.List(slices.Compact(owners))
}

// Vanished has a description of each student whom a grading had, and the later ones lack for no known reason.
// Its JSON is stored in output folders, since such a student needs attention until a person has settled it.
type Vanished map[string]string

// Update adds the students who have vanished since the last grading, and takes out those who are back.
func (v Vanished) Update(before, after []result.Record, files []result.FileDecision) {
	m := newMoves(before, after, files)
	maps.DeleteFunc(v, func(student, _ string) bool { return m.after[student].Student != "" })
	for _, gone := range m.gone() {
		if m.explain(gone) != "" {
			continue
		}
		v[gone.Student] = strings.TrimSpace(gone.Name + " was in an earlier grading")
		if gone.Name == "" {
			v[gone.Student] = "this student was in an earlier grading"
		}
		if total := gone.Total(); total.Status == result.Judged {
			v[gone.Student] += fmt.Sprintf(", with a total of %v", total.Points)
		}
	}
}

// Attention has an item for each student whom the staff have not listed as dropped.
func (v Vanished) Attention(dropped Decisions) (items []result.Attention) {
	for _, student := range slices.SortedFunc(maps.Keys(v), text.CompareNatural) {
		if _, hasLeft := dropped.For(student, ""); !hasLeft {
			items = append(items, result.Attention{
				Student:    student,
				Reason:     v[student] + ", and " + vanishedCause + "; put the roster or the group back, or say that they have left",
				Settlement: result.SettleDropped(student),
			})
		}
	}
	return items
}
