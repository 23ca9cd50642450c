package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/sandbox"
)

// interact runs the submission against the interactor.
//
// The verdict must not depend on which of the two the machine lets end first.
// So the judge holds both ends of both pipes: neither side can die of SIGPIPE,
// and neither sees the end of its input until the judge says so. After a clean
// exit the interactor gets that end. After a failure it does not: it is stopped
// once it waits, so a rejection from it is always of something that was printed.
func (n *Entrant) interact(ctx context.Context, c Case) (result.Case, error) {
	referee, workshop := n.job.Check.Interactor, n.engine.workshop
	files, closeAll, err := n.openFiles(c)
	if err != nil {
		return result.Case{}, err
	}
	defer closeAll()
	record, err := program.NewOutput()
	if err != nil {
		return result.Case{}, err
	}
	defer record.Close()
	line, err := newLine(n.job.Check.Transcript)
	if err != nil {
		return result.Case{}, err
	}
	defer line.close()

	var theirs program.Outcome
	var theirErr error
	var refereeing sync.WaitGroup
	failed := make(chan struct{})
	refereeing.Go(func() {
		run := referee.run(line.up.reader, line.down.writer, nil, files[0], files[1], record.File)
		run.Patience, run.WindDown = referee.Limits.Wall()+2*n.job.Limits.Wall(), failed
		theirs, theirErr = workshop.Run(ctx, n.interactor, run)
		line.down.end()
		line.up.discard()
	})
	ours, err := workshop.Run(ctx, n.program, program.Run{Files: []*os.File{line.down.reader, line.up.writer, nil}, Limits: n.job.Limits})
	unheard, unread := line.up.pending(), line.down.pending()
	line.down.discard()
	if err == nil && ours.Succeeded() {
		line.up.end()
	} else {
		close(failed)
	}
	refereeing.Wait()
	if err = cmp.Or(err, theirErr); err != nil {
		return result.Case{}, err
	}

	verdict := classify(ours, n.job.Limits, n.job.Program.Source.Language)
	verdict.Detail.Transcript = line.close()
	if stopped := !ours.Succeeded() && theirs.Breach == sandbox.OverWall; stopped {
		return verdict, explainStall(&verdict, ours, theirs, unheard, unread)
	}
	r, err := referee.rule(theirs, "interactor")
	if err != nil {
		return verdict, err
	}
	// After a rejection the submission may well crash or spin, for lack of input.
	if r.credit == 0 && (verdict.Verdict != result.TimeLimit || !ours.Succeeded()) || verdict.Verdict == result.Accepted {
		verdict.Verdict, verdict.Message = result.Accepted, ""
		r.apply(&verdict, "interactor")
	}
	if verdict.Verdict == result.Accepted && n.checker != nil {
		err = n.consult(ctx, c, record.Source(), &verdict)
	}
	return verdict, err
}

// explainStall looks at a submission that was stopped asleep while the interactor still ran.
func explainStall(verdict *result.Case, ours, theirs program.Outcome, unheard, unread int) error {
	switch {
	case ours.Breach != sandbox.OverWall:
	case theirs.Wall-theirs.Asleep > ours.Asleep/2:
		return errors.New("the interactor kept the submission waiting: it is too slow, or the machine is too busy")
	case unheard > 0 && unread == 0:
		return refereeError{"the interactor hangs: it does not read what the submission wrote", theirs.Stderr}
	case unread > 0:
		verdict.Message = "stopped reading what the interactor wrote"
	default:
		verdict.Message = "both sides wait; flush the output after each line"
	}
	return nil
}
