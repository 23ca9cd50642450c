package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// nextPassFile is where an ICPC referee leaves the input of the next pass.
const nextPassFile = "nextpass.in"

// A feedbackFolder is a referee's working folder, which lasts from one pass to the next.
type feedbackFolder struct {
	before []casedata.File
	after  []casedata.File
}

// attach has a referee's run start with the folder, and keeps what it leaves. The folder may be nil.
func (f *feedbackFolder) attach(run *program.Run) {
	if f == nil {
		return
	}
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
func (b *BuiltJob) runPasses(ctx context.Context, c caseData) (*attempt, error) {
	c.feedback = new(feedbackFolder)
	var longest *attempt
	for pass := 1; ; pass++ {
		a, err := b.runOnePass(ctx, c)
		if err != nil {
			return nil, err
		}
		a.includeUsageOf(longest)
		next := c.feedback.turnOver()
		if a.Verdict != result.Accepted {
			a.Message += fmt.Sprintf(", in pass %d", pass)
			return a, nil
		}
		if next == nil {
			return a, nil
		}
		a.close()
		if pass == b.job.Check.Passes {
			return nil, refereeError{message: fmt.Sprintf("the referee asks for more than %d passes; raise passes", pass)}
		}
		longest = a
		c.input = heldFile(next.Data)
	}
}

func (b *BuiltJob) runOnePass(ctx context.Context, c caseData) (*attempt, error) {
	if b.job.Check.Interactor != nil {
		return b.runInteraction(ctx, c)
	}
	a, err := b.runStreams(ctx, c)
	if err != nil || a.Verdict != result.Accepted {
		return a, err
	}
	if err := b.applyChecker(ctx, c, a.answer(), a); err != nil {
		return nil, errors.Join(err, a.output.Close())
	}
	return a, nil
}

// includeUsageOf raises an attempt's measurements to those of an earlier pass, which may be nil.
func (a *attempt) includeUsageOf(earlier *attempt) {
	if earlier == nil {
		return
	}
	a.CPU = new(max(*a.CPU, *earlier.CPU))
	a.Wall = new(max(*a.Wall, *earlier.Wall))
	a.Memory = new(max(*a.Memory, *earlier.Memory))
	a.NearLimit = a.NearLimit || earlier.NearLimit && a.Verdict == result.Accepted
	a.outcome.CPU = max(a.outcome.CPU, earlier.outcome.CPU)
}
