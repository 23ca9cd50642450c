package ruling

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/report/result"
)

// An Acceptance says that the sheets are right, although they have lost something of a student's.
type Acceptance struct {
	Student string `json:"student"`
	Change  string `json:"change"`
}

// A MarksQuestion is the places at which the sheets have lost something of one student's.
type MarksQuestion []placeChange

// name differs for any other loss, and for the same loss another time. Assignment files store it.
func (q MarksQuestion) name() string {
	var parts []any
	for _, c := range q {
		parts = append(parts, c.Item, c.Problem, c.File, c.Line, c.Settled,
			joinVersions(c.Accepted).String(), joinVersions(markVersions(c.rows)).String())
	}
	return "c" + string(content.Key(parts)[:10])
}

// Hold keeps from a student's record the points and the comments that are in question.
func (q MarksQuestion) Hold(record result.Record) result.Record {
	for _, c := range q {
		accepted := joinVersions(c.Accepted)
		record.Comments = slices.DeleteFunc(record.Comments, func(comment result.Comment) bool {
			return comment.Place() == c.MarkPlace && !accepted.says(comment.Text)
		})
		i := slices.IndexFunc(record.Marks, func(mark result.Mark) bool { return mark.Item == c.Item })
		if i < 0 {
			continue
		}
		mark := &record.Marks[i]
		if !samePoints(mark.Points, accepted.points) {
			mark.Points = nil
			mark.Questioned = true
		}
		if !accepted.says(mark.Comment) {
			mark.Comment = ""
		}
	}
	return record
}

// Attention is one item, which quotes all that was lost. It is nil if nothing is in question.
// It takes the paths of all the sheets.
func (q MarksQuestion) Attention(sheets []string) []result.Attention {
	if q == nil {
		return nil
	}
	var losses []string
	for _, c := range q {
		losses = append(losses, fmt.Sprintf("%s was %s, and is now %s",
			describePlace(c.MarkPlace), joinVersions(c.Accepted), joinVersions(markVersions(c.rows))))
	}
	item := result.Attention{
		Student: q[0].Student,
		Reason: "the sheet may be an old copy: " + strings.Join(losses, "; ") +
			"; put the newer sheet back, choose in marking.html, or accept the change",
		Settlement: result.SettleMarksChange(q[0].Student, q.name()),
	}
	names := q.sheetNames(sheets)
	item.File = names[0]
	if len(names) > 1 {
		item.Files = names
	}
	return []result.Attention{item}
}

// sheetNames lists the sheets that had or have the places. Where that is not known, it may be any of them.
func (q MarksQuestion) sheetNames(sheets []string) (names []string) {
	for _, c := range q {
		for _, version := range slices.Concat(c.Accepted, markVersions(c.rows)) {
			if version.Sheet != "" {
				names = append(names, version.Sheet)
			}
		}
	}
	if names == nil {
		for _, sheet := range sheets {
			names = append(names, filepath.Base(sheet))
		}
	}
	return sortedSet(names)
}

func describePlace(place result.MarkPlace) string {
	where := strings.TrimSpace(place.Problem + " " + place.File)
	switch {
	case place.Item != "":
		return "the mark for " + place.Item
	case place.Line != 0:
		return fmt.Sprintf("the comment on line %d of %s", place.Line, where)
	case where != "":
		return "the comment on " + where
	default:
		return "the comment on all of the work"
	}
}

func (v placeValue) String() string {
	var parts []string
	if v.points != nil {
		parts = append(parts, fmt.Sprint(*v.points))
	}
	if v.comments != nil {
		parts = append(parts, `"`+v.comment()+`"`)
	}
	if parts == nil {
		return "empty"
	}
	return strings.Join(parts, " with ")
}
