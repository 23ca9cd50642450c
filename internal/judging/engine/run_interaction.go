package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"gavel/internal/base/content"
	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// A dialogue is how both sides of an interaction ended.
type dialogue struct {
	submission program.Outcome
	interactor program.Outcome
	// These count the bytes that each side had not read when the submission ended.
	unreadByInteractor int
	unreadBySubmission int
	transcript         string
}

// A staging says how one conversation is held.
type staging struct {
	// output is where the interactor may write, for a checker.
	output *os.File
	// listener, if not nil, gets all that the submission writes.
	listener io.Writer
	// distrustsExit treats the submission as failed, however it ends.
	distrustsExit bool
}

// runInteraction runs the submission against the interactor, which also rules on it.
func (b *BuiltJob) runInteraction(ctx context.Context, c caseData) (*attempt, error) {
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	d, err := b.converse(ctx, c, staging{output: output.File})
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	a := b.newAttempt(d.submission)
	a.interactorOutput = output
	a.Detail.Transcript = d.transcript
	// Listening slows a conversation down, so the rare need for it is met by a second one.
	answer := func(w io.Writer) error {
		_, err := b.converseAgain(ctx, c, staging{listener: w})
		return err
	}
	err = d.rule(b.job.Check.Interactor.forCase(c), &a.Case, answer)
	if err == nil && earnsNothing(a.Case) && b.hasDeadThread(d.submission) {
		err = b.weighDeadThread(ctx, c, a)
	}
	if err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

// weighDeadThread blames a dead thread for a rejection, unless that was of something printed.
// It was not if the interactor waits for more when it is not told of the submission's end.
func (b *BuiltJob) weighDeadThread(ctx context.Context, c caseData, a *attempt) error {
	again, err := b.converseAgain(ctx, c, staging{distrustsExit: true})
	if err == nil && again.interactor.Breach == sandbox.OverWall {
		b.blameDeadThread(a)
	}
	return err
}

// converseAgain holds a conversation whose output no checker will read.
func (b *BuiltJob) converseAgain(ctx context.Context, c caseData, s staging) (dialogue, error) {
	output, err := program.NewOutput()
	if err != nil {
		return dialogue{}, err
	}
	defer output.Close()
	s.output = output.File
	return b.converse(ctx, c, s)
}

// converse runs both sides to their ends.
//
// The verdict must not depend on which of the two the machine lets end first.
// So the judge holds the reading ends of both pipes, and neither side can die of SIGPIPE.
// It also holds the submission's writing end. After a clean exit the interactor
// gets the end of its input. After a failure it does not: it is stopped once it
// waits, so a rejection from it is always of something that was printed.
// The interactor alone holds its own writing end, and may close that when it likes.
func (b *BuiltJob) converse(ctx context.Context, c caseData, s staging) (dialogue, error) {
	files, err := b.openForReferee(c)
	if err != nil {
		return dialogue{}, err
	}
	defer files.close()
	pipes, err := newPipes(b.job.Check.Transcript, s.listener)
	if err != nil {
		return dialogue{}, err
	}

	referee := b.job.Check.Interactor
	submissionFailed := make(chan struct{})
	interactorRun := referee.newRun(pipes.toInteractor.reader, pipes.toSubmission.writer, files, s.output)
	interactorRun.Patience = referee.Limits.Wall() + 2*b.job.Limits.Wall()
	interactorRun.WindDown = submissionFailed
	interactorRun.HandedOver = []int{syscall.Stdout}
	c.feedback.attach(&interactorRun)

	var d dialogue
	var interactorErr error
	var interactor sync.WaitGroup
	interactor.Go(func() {
		d.interactor, interactorErr = b.engine.builder.Run(ctx, b.interactorProgram, interactorRun)
		pipes.toSubmission.end()
		pipes.toInteractor.discard()
	})

	submissionRun := b.newRun([]*os.File{pipes.toSubmission.reader, pipes.toInteractor.writer, nil})
	d.submission, err = b.engine.builder.Run(ctx, b.submission, submissionRun)
	d.unreadByInteractor = pipes.toInteractor.pending()
	d.unreadBySubmission = pipes.toSubmission.pending()
	pipes.toSubmission.discard()
	if err == nil && d.submission.Succeeded() && !s.distrustsExit {
		pipes.toInteractor.end()
	} else {
		close(submissionFailed)
	}
	interactor.Wait()
	d.transcript = pipes.close()
	return d, cmp.Or(err, interactorErr)
}

// rule puts the interactor's judgement on the verdict that the submission's own ending gave.
func (d dialogue) rule(interactor *Referee, verdict *result.Case, answer content.Source) error {
	interactorWasStopped := !d.submission.Succeeded() && d.interactor.Breach == sandbox.OverWall
	if interactorWasStopped {
		return d.explainStall(verdict)
	}
	judged, err := interactor.readJudgement(d.interactor, interactorRole, answer)
	if err != nil {
		return err
	}
	// After a rejection the submission may well crash or spin, for lack of input, so the rejection is the cause.
	// Only a submission that ran to its end too slowly keeps its own verdict.
	endedTooSlowly := verdict.Verdict == result.TimeLimit && d.submission.Succeeded()
	rejectionIsTheCause := judged.credit == 0 && !endedTooSlowly
	if rejectionIsTheCause || verdict.Verdict == result.Accepted {
		verdict.Verdict = result.Accepted
		verdict.Message = ""
		judged.apply(verdict)
	}
	return nil
}

// explainStall looks at a submission that was stopped asleep while the interactor still ran.
func (d dialogue) explainStall(verdict *result.Case) error {
	if d.submission.Breach != sandbox.OverWall {
		return nil
	}
	interactorWorked := d.interactor.Wall - d.interactor.Asleep
	switch {
	case interactorWorked > d.submission.Asleep/2:
		return errors.New("the interactor kept the submission waiting: it is too slow, or the machine is too busy")
	case d.unreadByInteractor > 0 && d.unreadBySubmission == 0:
		return refereeError{
			message: "the interactor hangs: it does not read what the submission wrote",
			detail:  d.interactor.Stderr,
		}
	case d.unreadBySubmission > 0:
		verdict.Message = "stopped reading what the interactor wrote"
	default:
		verdict.Message = "both sides wait; flush the output after each line"
	}
	return nil
}
