package interactive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// nextPassFile is where an ICPC referee leaves the input of the next pass.
const nextPassFile = "nextpass.in"

// A feedbackFolder is a referee's working folder, which lasts from one pass to the next.
type feedbackFolder struct {
	before []casedata.File
	after  []casedata.File
}

// attach has a referee's run start with the folder, and keeps what it leaves.
func (f *feedbackFolder) attach(run *program.Run) {
	run.MayBeWarm = false
	run.Start = f.before
	room := run.Limits.Scratch
	run.Inspect = func(folder program.Folder) error {
		f.after = nil
		left := room
		for _, name := range folder.AllNames() {
			data, err := folder.Read(name, left)
			if err != nil {
				return err
			}
			left -= unit.Bytes(len(data))
			f.after = append(f.after, casedata.File{Name: name, Data: data})
		}
		return nil
	}
}

// turnOver takes the next pass's input out of the folder. It returns nil if there is none.
func (f *feedbackFolder) turnOver() *casedata.File {
	next := casedata.Find(f.after, nextPassFile)
	f.before = slices.DeleteFunc(slices.Clone(f.after), func(file casedata.File) bool { return file.Name == nextPassFile })
	f.after = nil
	return next
}

// runPasses runs the submission afresh for as long as the referee accepts its answer and gives it another input.
// The limits hold for each pass.
func (k Kind) runPasses(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	feedback := new(feedbackFolder)
	c.PrepareReferee = feedback.attach
	var longest *runner.Attempt
	for pass := 1; ; pass++ {
		a, err := runOnePass(ctx, s, c)
		if err != nil {
			return nil, err
		}
		includeUsage(a, longest)
		next := feedback.turnOver()
		if a.Verdict != result.Accepted {
			a.Message = message.New("in_pass", a.Message, pass)
			return a, nil
		}
		if next == nil {
			return a, nil
		}
		a.Close()
		if pass == k.Passes {
			return nil, runner.RefereeError{Message: fmt.Sprintf("the referee asks for more than %d passes; raise passes", pass)}
		}
		longest = a
		c.Input = runner.Held(next.Data)
	}
}

func runOnePass(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	if s.Check.Referees[runner.Interactor] != nil {
		return runInteraction(ctx, s, c)
	}
	a, err := s.RunStreams(ctx, c)
	if err != nil || a.Verdict != result.Accepted {
		return a, err
	}
	if err := s.ApplyChecker(ctx, c, a.Answer(), a); err != nil {
		return nil, errors.Join(err, a.Output.Close())
	}
	return a, nil
}

// includeUsage raises an attempt's measurements to those of an earlier pass, which may be nil.
func includeUsage(a, earlier *runner.Attempt) {
	if earlier == nil {
		return
	}
	a.CPU = new(max(*a.CPU, *earlier.CPU))
	a.Wall = new(max(*a.Wall, *earlier.Wall))
	a.Memory = new(max(*a.Memory, *earlier.Memory))
	a.NearLimit = a.NearLimit || earlier.NearLimit && a.Verdict == result.Accepted
	a.Outcome.CPU = max(a.Outcome.CPU, earlier.Outcome.CPU)
}
