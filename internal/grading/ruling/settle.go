package ruling

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// Lines are the staff's decisions about single pieces of work, by their key in the assignment file.
type Lines map[string]Decisions

// lapsedWords name each kind of line in an item.
var lapsedWords = map[string]string{
	result.OverridesKey: "the override",
	result.ReviewedKey:  "the review",
	result.AllowedKey:   "the line under allowed",
	result.HandedInKey:  "the time",
}

// StaffDecisions are the lines that a class is held to. Each counts only for the work that it was made about.
type StaffDecisions struct {
	Lines  Lines
	Ledger Ledger
	// Earlier has what the last report showed of each student.
	Earlier map[string]result.Record
}

// Apply drops the items that a line settles, adds one for each line that newer work has overtaken, and takes the final
// score from every result that an open item holds. It returns the lines that still stand.
func (s StaffDecisions) Apply(class *result.Class) (standing Lines) {
	rows := map[string]result.Row{}
	for _, row := range class.Rows() {
		rows[row[0].Student] = row
		s.Ledger.RecordStudent(row)
	}
	standing = Lines{}
	for _, key := range slices.Sorted(maps.Keys(s.Lines)) {
		for _, line := range s.Lines[key].latest() {
			row := rows[line.Student]
			switch {
			case row.Only(line.Problem) == nil: // The student is in another shard.
			case s.stands(key, line, row):
				standing[key] = append(standing[key], line)
			case line.About != "": // If its question is still open, that item is there.
			default:
				class.Attention = withLapsed(class.Attention, key, line, row.Only(line.Problem)[0])
			}
		}
	}
	standing[result.ReviewedKey] = s.withQuestions(standing[result.ReviewedKey], class.Attention)
	class.Attention = slices.DeleteFunc(class.Attention, standing.settle)
	for _, item := range class.Attention {
		for _, problem := range item.Holds {
			work := rows[item.Student].Only(problem)
			if work == nil || standing.settleFor(item, problem) {
				continue
			}
			if item.About == result.AboutReading && work[0].Status == result.Judged {
				work[0].Result = withoutVerdict(work[0].Result)
			}
			if work[0].FinalStatus() != result.NotJudged {
				work[0] = hold(work[0])
			}
		}
	}
	return standing
}

// withQuestions lets a review that a person wrote from scratch answer the questions that were open when it came.
func (s StaffDecisions) withQuestions(reviews Decisions, items []result.Attention) Decisions {
	for _, line := range reviews {
		if line.Work != "" || line.About != "" {
			continue
		}
		var open []result.Fingerprint
		for _, item := range items {
			if item.Student == line.Student && item.About != "" && slices.Contains(item.Holds, line.Problem) {
				open = append(open, result.Fingerprint(item.About))
			}
		}
		for _, about := range s.Ledger.Seen("", open, "questions", line.Student, line.Problem, line.Reason) {
			line.About = string(about)
			reviews = append(reviews, line)
		}
	}
	return reviews
}

// withoutVerdict keeps a student from being blamed for files that gavel may have put together wrongly.
func withoutVerdict(r result.Result) result.Result {
	return result.Result{
		Problem:    r.Problem,
		Submission: r.Submission,
		Sandbox:    r.Sandbox,
		Status:     result.NotJudged,
		Verdict:    result.Skipped,
		Message:    message.New("held"),
		MaxScore:   r.MaxScore,
		Cases:      []result.Case{},
	}
}

// latest keeps the last decision about each student's work on each problem.
func (d Decisions) latest() (kept Decisions) {
	isDecided := map[[3]string]bool{}
	for _, line := range slices.Backward(d) {
		if work := [3]string{line.Student, line.Problem, line.About}; !isDecided[work] {
			isDecided[work] = true
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return kept
}

// stands takes the results of the line's student.
func (s StaffDecisions) stands(key string, line Decision, row result.Row) bool {
	scope := line.Problem
	if line.IsForAll {
		scope = ""
	}
	// A line was written on reading the last report. But a new time is written for the work that comes with it.
	shown := s.Earlier[line.Student].Results.Only(scope)
	// A time is known by its spelling, which a change of time_zone leaves alone.
	spelt := line.Time.Format(time.DateTime)
	hadTime := func(g result.Graded) bool { return g.Submitted != nil && g.Submitted.Format(time.DateTime) == spelt }
	isForNewWork := key == result.HandedInKey && !slices.ContainsFunc(shown, hadTime)
	if len(shown) == 0 || isForNewWork {
		shown = row.Only(scope)
	}
	seen := s.Ledger.Seen(line.Work, shownIn(shown), key, line.Student, scope, line.Score, line.Reason, line.About, spelt)
	return !line.IsContradicted && !hasNewerWork(row.Only(line.Problem), seen)
}

// withLapsed adds the item for a line that no longer stands, unless another asks for the same new line.
func withLapsed(items []result.Attention, key string, line Decision, g result.Graded) []result.Attention {
	place := fault.Position{File: filepath.Base(line.At.File), Line: line.At.Line}
	item := g.Ask(key, fmt.Sprintf("newer work for %s has come since %s at %s", g.Problem, lapsedWords[key], place))
	item.Lapsed = []fault.Position{place}
	switch key {
	case result.OverridesKey:
		item.Reason += "; give a new score, or delete that line"
		if g.Score != nil {
			item.Reason += fmt.Sprintf(" to let the judged %v count", *g.Score)
		}
		item.Holds = []string{g.Problem}
	case result.HandedInKey:
		if line.IsContradicted {
			item.Reason = fmt.Sprintf("the LMS calls the work for %s late, and the time at %s is not", g.Problem, place)
		}
		item.Reason += "; give the time of this work, there or in this line"
		item.Holds = []string{g.Problem}
	default:
		item.Reason += "; look at it again"
	}
	same := slices.IndexFunc(items, func(other result.Attention) bool {
		return other.Key == key && strings.Contains(other.Settle, item.Settle)
	})
	if same < 0 {
		return append(items, item)
	}
	if !slices.Contains(items[same].Lapsed, place) {
		items[same].Lapsed = append(items[same].Lapsed, place)
		items[same].Reason += "; " + item.Reason
	}
	items[same].Holds = append(items[same].Holds, item.Holds...)
	return items
}

// settle reports whether the lines settle an item for every problem that it is about.
func (l Lines) settle(item result.Attention) bool {
	problems := item.Holds
	if problems == nil && item.Problem != "" && item.Files == nil && lapsedWords[item.Key] != "" {
		problems = []string{item.Problem}
	}
	isOpen := func(problem string) bool { return !l.settleFor(item, problem) }
	return len(problems) > 0 && !slices.ContainsFunc(problems, isOpen)
}

// settleFor reports whether a score has been set, or else the item has the line that it asks for.
func (l Lines) settleFor(item result.Attention, problem string) bool {
	_, isOverridden := l[result.OverridesKey].For(item.Student, problem)
	key := item.Key
	if item.About == result.AboutReading {
		key = result.ReviewedKey
	}
	return isOverridden || slices.ContainsFunc(l[key], func(line Decision) bool {
		return line.Student == item.Student && line.Problem == problem && line.About == item.About
	})
}
