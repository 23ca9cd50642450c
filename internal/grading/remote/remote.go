// Package remote is what the servers that hold students' work have in common: how gavel asks them, and what it
// keeps of their answers. Each system has a package below this one.
package remote

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/sync/errgroup"

	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// A Server holds one assignment's work, and takes its feedback.
type Server interface {
	// Fetch puts in the store the files that it lacks. earlier is the last snapshot, and may be empty.
	Fetch(ctx context.Context, earlier *classroom.Snapshot) (*classroom.Snapshot, error)
	// Terms comes before Read.
	Terms(ctx context.Context) (Terms, error)
	// Read gives what some accounts have now. One that is left out is no longer in the assignment.
	Read(ctx context.Context, accounts []string) (map[string]Entry, error)
	// Write follows a Read of the same account. That it returns no error does not prove that anything was saved.
	Write(ctx context.Context, account string, update Update) error
}

// Options are what every server is opened with.
type Options struct {
	Store Store
	// NeedsDue says that a score depends on each student's own due date.
	NeedsDue bool
	Progress result.Progress
	// Status is told of a wait.
	Status func(string)
}

// ErrOffline is wrapped by the error of a server that could not be asked at all.
var ErrOffline = errors.New("cannot ask the server")

// Terms say what a server takes.
type Terms struct {
	// Maximum is the full grade. It is 0 for a server that keeps no grades.
	Maximum float64
	// IsCapped says that a grade above Maximum is refused.
	IsCapped bool
	// NoGrades, if set, says why the assignment cannot take a number, with the remedy.
	NoGrades string
	// Notes say what the staff must do there for students to see what is sent.
	Notes []string
}

// An Entry is what a server has for one account.
type Entry struct {
	// Revision is as in a classroom.Person.
	Revision string
	Grade    *float64
	// Group is set where one grade goes to all who have the same Group.
	Group string
	// Barred, if set, says why nothing may be sent. With IsUnread, nothing else is known.
	Barred   string
	IsUnread bool
	// Tag is that of gavel's latest feedback, and Size its bytes if the server tells.
	Tag  Tag
	Size int
	// Sealed is set where the server has feedback that it does not show. It changes whenever that is saved.
	Sealed string
}

// An Update is what to send. Either part may be nil.
type Update struct {
	Grade    *float64
	Feedback *Feedback
}

// Feedback is one student's, in the forms that servers take.
type Feedback struct {
	Tag  Tag
	Page []byte
	Text string
	// Note is a sentence to go with the page.
	Note string
}

// A Tag goes along with feedback, so that the server itself says what has been sent, to any folder or machine.
type Tag struct {
	// Work names the programs, and Content all that the feedback says of them.
	Work    string `json:"work"`
	Content string `json:"content"`
}

// TagLength is that of each part of a Tag, in hexadecimal digits.
const TagLength = 8

func (t Tag) String() string { return "feedback-" + t.Work + "-" + t.Content }

// FileName is that of the page.
func (t Tag) FileName() string { return t.String() + ".html" }

var tagPattern = regexp.MustCompile(fmt.Sprintf(`\bfeedback-([0-9a-f]{%[1]d})-([0-9a-f]{%[1]d})\b`, TagLength))

// FindTag is the zero Tag if a text has none.
func FindTag(s string) Tag {
	if parts := tagPattern.FindStringSubmatch(s); parts != nil {
		return Tag{Work: parts[1], Content: parts[2]}
	}
	return Tag{}
}

// atOnce is how many requests are under way. Canvas throttles many more, and a small Moodle has few workers.
const atOnce = 4

// Each calls do for 0 to n-1, a few at a time, until one fails.
func Each(ctx context.Context, n int, progress result.Progress, do func(ctx context.Context, i int) error) error {
	if progress == nil {
		progress = func(int, int) {}
	}
	progress(n, 0)
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error {
			defer progress(0, 1)
			return do(inner, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Number gives each person the first of their ids that nobody else has. ids lists those, from the best, and ends with
// one that is unique. A person keeps the number that they had, since tokens differ in which ids they may see.
func Number(people []classroom.Person, earlier *classroom.Snapshot, ids func(i int) []string) {
	had := map[string]string{}
	for _, p := range earlier.People {
		had[p.Account] = p.Number
	}
	claims := map[string]int{}
	for i, p := range people {
		own := map[string]bool{classroom.FoldID(had[p.Account]): true}
		for _, id := range ids(i)[:len(ids(i))-1] {
			own[classroom.FoldID(id)] = true
		}
		for id := range own {
			claims[id]++
		}
	}
	for i := range people {
		p, candidates := &people[i], ids(i)
		p.Number = had[p.Account]
		for j := 0; p.Number == ""; j++ {
			if id := candidates[j]; j == len(candidates)-1 || claims[classroom.FoldID(id)] == 1 {
				p.Number = id
			}
		}
	}
}
