package grade

import (
	"errors"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/course/document"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// A rubricEntry is an item, with its place in the assignment file.
type rubricEntry struct {
	result.RubricItem
	at fault.Position
}

// A standingEntry is a line under marks_stand, with its place.
type standingEntry struct {
	ruling.Standing
	at fault.Position
}

// readRubric reads each item's name with its points, or with its points and its problem.
func readRubric(into *[]rubricEntry) document.Reader {
	return func(n document.Node) error {
		if n.Present() && !n.IsMap() {
			return n.Errorf("give each item its points, like {quality: 20, report: 10}")
		}
		return n.EachPair(func(pair document.Pair) error {
			isTheSame := func(other rubricEntry) bool { return ruling.SameItem(other.Name, pair.Name) }
			if pair.Name == "" || slices.ContainsFunc(*into, isTheSame) {
				return pair.Key.Errorf("give each item a name that differs from the others in more than letter case")
			}
			entry := rubricEntry{at: pair.Key.Position()}
			entry.Name = pair.Name
			read := document.Amount(&entry.Points)
			if pair.Value.IsMap() {
				read = document.Fields{"points": read, "problem": document.Text(&entry.Problem)}.Read
			}
			if err := read(pair.Value); err != nil {
				return err
			}
			if entry.Points <= 0 {
				return pair.Key.Errorf("give %s more than 0 points; a comment needs no item", pair.Name)
			}
			*into = append(*into, entry)
			return nil
		})
	}
}

// readSheetPaths reads one path, or a list of them.
func readSheetPaths(into *[]string, dir string) document.Reader {
	return document.List(into, func(path *string) document.Reader { return readPath(path, dir) })
}

// readStanding asks for no reason, since lines that an older gavel proposed have none.
func readStanding(into *standingEntry) document.Reader {
	return func(n document.Node) error {
		into.at = n.Position()
		err := document.Fields{
			"student": document.Text(&into.Student),
			"source":  document.Text(&into.Source),
			"reason":  readFilledReason(new(string)),
		}.Read(n)
		if err == nil && (into.Student == "" || into.Source == "") {
			return n.Errorf("this needs a student and a source; copy the line that gavel lists under Needs attention")
		}
		return err
	}
}

// readAcceptance reads a line under marks_changed.
func readAcceptance(into *ruling.Acceptance) document.Reader {
	return func(n document.Node) error {
		var reason string
		err := document.Fields{
			"student": document.Text(&into.Student),
			"change":  document.Text(&into.Change),
			"reason":  readFilledReason(&reason),
		}.Read(n)
		if err == nil && (into.Student == "" || into.Change == "" || reason == "") {
			return n.Errorf("this needs a student, a change and a reason; " +
				"copy the line that gavel lists under Needs attention")
		}
		return err
	}
}

// readFilledReason refuses the word that a proposed line has in place of a reason.
func readFilledReason(into *string) document.Reader {
	return document.Parsed(into, func(reason string) (string, error) {
		if reason == result.ReasonWord {
			return "", errors.New("put your reason in place of " + result.ReasonWord + ", for when a student asks")
		}
		return reason, nil
	})
}
