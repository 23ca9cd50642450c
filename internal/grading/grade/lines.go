package grade

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/course/document"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// placeholders are the words in capitals that a proposed line has, each with what a person puts in its place.
var placeholders = map[string]string{
	result.ScoreWord:   "the score",
	result.ReasonWord:  "your reason, for when a student asks,",
	result.ProblemWord: "the problem's id",
	result.FileWord:    "the file that is the program",
	result.TimeWord:    "the time, such as 2026-03-20 23:59,",
	result.StudentWord: "the student's number",
}

// filledIn refuses the word that a proposed line has where a person must decide.
func filledIn(word string, read document.Reader) document.Reader {
	return func(n document.Node) error {
		var spelt string
		if document.Text(&spelt)(n) == nil && spelt == word {
			return n.Errorf("put %s in place of %s", placeholders[word], word)
		}
		return read(n)
	}
}

// refuseUndecided finds the key that is proposed for a disputed case.
func refuseUndecided(root document.Node) error {
	if !root.IsMap() {
		return nil
	}
	return root.JoinRepeated().EachPair(func(pair document.Pair) error {
		if strings.EqualFold(pair.Name, result.DisputeKey) {
			return pair.Key.Errorf("work the cases out by hand; then write void in place of %s to leave them out, "+
				"or confirmed if the key is right", result.DisputeKey)
		}
		return nil
	})
}

func readStudent(into *string) document.Reader {
	return filledIn(result.StudentWord, document.Text(into))
}

var spelledVersion = regexp.MustCompile(`^(w[0-9a-f]{10}|` + string(result.NoSource) + `)$`)

func readVersion(into *result.SourceVersion) document.Reader {
	return document.Parsed(into, func(spelt string) (result.SourceVersion, error) {
		if spelt = strings.ToLower(spelt); !spelledVersion.MatchString(spelt) {
			return "", fmt.Errorf("%q names no work; copy it from the line that gavel proposes, or leave work: out", spelt)
		}
		return result.SourceVersion(spelt), nil
	})
}

func readFileRule(rule *intake.FileRule) document.Reader {
	return func(n document.Node) error {
		rule.At = n.Position()
		err := document.Fields{
			"file":    filledIn(result.FileWord, document.Text(&rule.File)),
			"student": readStudent(&rule.Student),
			"problem": filledIn(result.ProblemWord, document.Text(&rule.Problem)),
			"ignore":  document.Bool(&rule.Ignore),
			"as":      document.Text(&rule.As),
			"reason":  filledIn(result.ReasonWord, document.Text(new(string))),
			"work":    readVersion(&rule.Work),
		}.Read(n)
		saysNothing := !rule.Ignore && rule.Student == "" && rule.Problem == ""
		switch {
		case err != nil:
			return err
		case rule.File == "" || saysNothing:
			return n.Errorf("give the file, and then its student, its problem, or ignore: true")
		case rule.As != "" && (rule.Problem == "" || strings.ContainsAny(rule.As, `/\`) || path.Ext(rule.As) == ""):
			return n.Errorf("as: takes a file's name, like main.py, and needs the problem too")
		}
		return nil
	}
}

// readDecisions reads a list whose entries must have the given keys and a reason.
func readDecisions(into *ruling.Decisions, keys ...string) document.Reader {
	return document.List((*[]ruling.Decision)(into), func(decision *ruling.Decision) document.Reader {
		return func(n document.Node) error { return readDecision(n, decision, append(keys, "reason"), nil) }
	})
}

// readHandedIn reads the lines that say when some work came. There may be none.
func readHandedIn(into *ruling.Decisions, lines document.Node, zone *time.Location) error {
	if !lines.Present() {
		return nil
	}
	keys := []string{"student", "problem", "time"}
	return document.List((*[]ruling.Decision)(into), func(decision *ruling.Decision) document.Reader {
		return func(n document.Node) error { return readDecision(n, decision, keys, cmp.Or(zone, time.UTC)) }
	})(lines)
}

// readDecision reads an entry that must have some keys. zone is for its time, if it has one.
func readDecision(n document.Node, into *ruling.Decision, keys []string, zone *time.Location) error {
	into.At = n.Position()
	parseTime := func(spelt string) (time.Time, error) {
		moment, err := classroom.ParseTime(spelt, zone)
		return moment.Start, err
	}
	readers := document.Fields{
		"student": readStudent(&into.Student),
		"problem": document.Text(&into.Problem),
		"case":    document.Text(&into.Case),
		"score":   filledIn(result.ScoreWord, document.Amount(&into.Score)),
		"time":    filledIn(result.TimeWord, document.Parsed(&into.Time, parseTime)),
		"reason":  filledIn(result.ReasonWord, document.Text(&into.Reason)),
	}
	wanted := document.Fields{}
	given := 0
	for _, key := range keys {
		wanted[key] = func(value document.Node) error {
			given++
			return readers[key](value)
		}
	}
	if wanted["score"] != nil {
		wanted["bonus"] = document.Bool(&into.Bonus)
	}
	if wanted["student"] != nil && wanted["problem"] != nil {
		wanted["work"] = readVersion(&into.Work)
		if slices.Contains(keys, "reason") && wanted["score"] == nil {
			wanted["about"] = document.Text(&into.About)
		}
	}
	if err := wanted.Read(n); err != nil {
		return err
	}
	if given < len(keys) {
		return n.Errorf("this needs %s and a %s", strings.Join(keys[:len(keys)-1], ", "), keys[len(keys)-1])
	}
	return nil
}
