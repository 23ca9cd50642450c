package ruling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Snapshot is what one grading gave.
type Snapshot struct {
	// Gavel is the version that judged.
	Gavel    string
	Problems []string
	Records  []result.Record
}

// Changes lists every difference between two gradings, each with its cause.
// files are the later one's, and tell what became of a student's work.
func Changes(before, after Snapshot, files []result.FileDecision) []result.Change {
	changes := problemChanges(before.Problems, after.Problems)
	moves := newMoves(before.Records, after.Records, files)
	for _, now := range after.Records {
		if then, wasThere := moves.before[now.Student]; wasThere {
			changes = append(changes, recordChanges(then, now, before.Gavel != after.Gavel)...)
			continue
		}
		came := result.Change{Student: now.Student, What: result.StudentChange, After: now.Student}
		came.Cause = "the student's work has come"
		if now.Total().Status == result.Missing {
			came.Cause = "the student is new on the roster"
		}
		changes = append(changes, came)
	}
	for _, then := range moves.gone() {
		cause := cmp.Or(moves.explain(then), vanishedCause)
		changes = append(changes, result.Change{Student: then.Student, What: result.StudentChange, Before: then.Student, Cause: cause})
	}
	return changes
}

func problemChanges(before, after []string) []result.Change {
	changes := []result.Change{}
	for _, id := range after {
		if !slices.Contains(before, id) {
			changes = append(changes, result.Change{Problem: id, What: result.ProblemChange, After: id, Cause: "it is now graded"})
		}
	}
	for _, id := range before {
		if !slices.Contains(after, id) {
			changes = append(changes, result.Change{Problem: id, What: result.ProblemChange, Before: id, Cause: "it is no longer graded"})
		}
	}
	return changes
}

// An amount is some points, or else the reason why there are none. The zero amount is of something that is not there.
type amount struct {
	points result.Points
	status result.Status
}

func amountOf(points *result.Points, status result.Status) amount {
	if status != result.Judged {
		return amount{status: status}
	}
	return amount{points: *points, status: status}
}

func (a amount) value() (points any, whyNone result.Status) {
	if a.status == result.Judged {
		return a.points, ""
	}
	return nil, a.status
}

func amountChange(what result.Subject, before, after amount, cause string) result.Change {
	change := result.Change{What: what, Cause: cause}
	change.Before, change.BeforeStatus = before.value()
	change.After, change.AfterStatus = after.value()
	return change
}

// recordChanges compares one student's two records.
func recordChanges(before, after result.Record, isNewGavel bool) []result.Change {
	changes := slices.Concat(scoreChanges(before.Results, after.Results, isNewGavel), markChanges(before.Marks, after.Marks))
	was, is := before.Total(), after.Total()
	if was.Status != is.Status || is.Status == result.Judged && was != is {
		cause := totalCause(changes, was, is)
		changes = append(changes,
			amountChange(result.TotalChange, amountOf(&was.Points, was.Status), amountOf(&is.Points, is.Status), cause))
	}
	changes = append(changes, commentChanges(before, after)...)
	for i := range changes {
		changes[i].Student = after.Student
	}
	return changes
}

func totalCause(parts []result.Change, before, after result.Sum) string {
	var names, causes []string
	for _, part := range parts {
		names = append(names, cmp.Or(part.Item, part.Problem))
	}
	if names != nil {
		causes = append(causes, text.List(names)+" changed")
	}
	if before.Most != after.Most {
		causes = append(causes, fmt.Sprintf("it is out of %v, and was out of %v", after.Most, before.Most))
	}
	return cmp.Or(strings.Join(causes, "; "), "it is of other problems or items")
}

func scoreChanges(before, after result.Row, isNewGavel bool) (changes []result.Change) {
	for _, now := range after {
		for _, then := range before.Only(now.Problem) {
			was, is := amountOf(then.FinalScore, then.FinalStatus()), amountOf(now.FinalScore, now.FinalStatus())
			if was != is {
				change := amountChange(result.ScoreChange, was, is, scoreCause(then, now, isNewGavel))
				change.Problem = now.Problem
				changes = append(changes, change)
			}
		}
	}
	return changes
}

func markChanges(before, after []result.Mark) (changes []result.Change) {
	var items []string
	var thens, nows = map[string]result.Mark{}, map[string]result.Mark{}
	for _, mark := range after {
		items = append(items, mark.Item)
		nows[mark.Item] = mark
	}
	for _, mark := range before {
		if _, stays := nows[mark.Item]; !stays {
			items = append(items, mark.Item)
		}
		thens[mark.Item] = mark
	}
	for _, item := range items {
		then, now := thens[item], nows[item]
		was, is := markAmount(then), markAmount(now)
		if was != is && (was.status == result.Judged || is.status == result.Judged) {
			change := amountChange(result.MarkChange, was, is, markCause(then, now))
			change.Item, change.Problem = item, cmp.Or(now.Problem, then.Problem)
			changes = append(changes, change)
		}
	}
	return changes
}

// markAmount takes the zero mark for an item that the rubric lacks.
func markAmount(mark result.Mark) amount {
	if mark.Item == "" {
		return amount{}
	}
	return amountOf(mark.Points, mark.Status())
}

// A commentPlace is what a comment is on.
type commentPlace struct {
	item, problem, file string
	line                int
}

// commentsOf gives what a student reads at each place, and the places at which something is held back.
func commentsOf(record result.Record) (said map[commentPlace]string, isHeld map[commentPlace]bool) {
	said, isHeld = map[commentPlace]string{}, map[commentPlace]bool{}
	add := func(place commentPlace, comment string, outdated bool) {
		if outdated {
			isHeld[place] = true
		} else if comment != "" {
			said[place] = strings.TrimPrefix(said[place]+"\n"+comment, "\n")
		}
	}
	for _, mark := range record.Marks {
		add(commentPlace{item: mark.Item, problem: mark.Problem}, mark.Comment, mark.Outdated)
	}
	for _, comment := range record.Comments {
		add(commentPlace{problem: comment.Problem, file: comment.File, line: comment.Line}, comment.Text, comment.Outdated)
	}
	return said, isHeld
}

func commentChanges(before, after result.Record) (changes []result.Change) {
	then, wasHeld := commentsOf(before)
	now, isHeld := commentsOf(after)
	all := maps.Clone(then)
	maps.Copy(all, now)
	for _, place := range slices.SortedFunc(maps.Keys(all), comparePlaces) {
		if then[place] == now[place] {
			continue
		}
		changes = append(changes, result.Change{
			Problem: place.problem,
			Item:    place.item,
			What:    result.CommentChange,
			File:    place.file,
			Line:    place.line,
			Before:  textOrNil(then[place]),
			After:   textOrNil(now[place]),
			Cause:   sheetCause(then[place] != "", now[place] != "", wasHeld[place], isHeld[place]),
		})
	}
	return changes
}

func comparePlaces(a, b commentPlace) int {
	return cmp.Or(cmp.Compare(a.problem, b.problem), cmp.Compare(a.item, b.item), cmp.Compare(a.file, b.file), a.line-b.line)
}

func textOrNil(s string) any {
	if s == "" {
		return nil
	}
	return s
}
