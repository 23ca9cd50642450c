package interactive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// A conversation is how both sides of an interaction ended.
type conversation struct {
	submission program.Outcome
	interactor program.Outcome
	// These count the bytes that each side had not read when the submission ended.
	unreadByInteractor int
	unreadBySubmission int
	transcript         string
}

// options says how one conversation is held.
type options struct {
	// output is where the interactor may write, for a checker.
	output *os.File
	// listener, if not nil, gets all that the submission writes.
	listener io.Writer
	// distrustsExit treats the submission as failed, however it ends.
	distrustsExit bool
}

// runInteraction runs the submission against the interactor, which also rules on it.
func runInteraction(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	defer output.Close()
	d, err := converse(ctx, s, c, options{output: output.File})
	if err != nil {
		return nil, err
	}
	a := s.NewAttempt(d.submission)
	a.KeepsVerdict = true
	a.Detail.Transcript = d.transcript
	// Listening slows a conversation down, so the rare need for it is met by a second one.
	answer := func(w io.Writer) error {
		_, err := converseAgain(ctx, s, c, options{listener: w})
		return err
	}
	err = d.rule(s.Check.Referees[runner.Interactor].ForCase(c), &a.Case, answer)
	if err == nil && runner.EarnsNothing(a.Case) && s.HasDeadThread(d.submission) {
		err = weighDeadThread(ctx, s, c, a)
	}
	// A checker judges what the interactor wrote for it.
	if err == nil && a.Verdict == result.Accepted && s.Check.Referees[runner.Checker] != nil {
		err = s.ApplyChecker(ctx, c, output.Source(), a)
	}
	return a, err
}

// weighDeadThread blames a dead thread for a rejection, unless that was of something printed.
// It was not if the interactor waits for more when it is not told of the submission's end.
func weighDeadThread(ctx context.Context, s *runner.Session, c runner.Case, a *runner.Attempt) error {
	again, err := converseAgain(ctx, s, c, options{distrustsExit: true})
	if err == nil && again.interactor.Breach == sandbox.OverWall {
		s.BlameDeadThread(a)
	}
	return err
}

// converseAgain holds a conversation whose output no checker will read.
func converseAgain(ctx context.Context, s *runner.Session, c runner.Case, how options) (conversation, error) {
	output, err := program.NewOutput()
	if err != nil {
		return conversation{}, err
	}
	defer output.Close()
	how.output = output.File
	return converse(ctx, s, c, how)
}

// converse runs both sides to their ends.
//
// The verdict must not depend on which of the two the machine lets end first.
// So the judge holds the reading ends of both pipes, and neither side can die of SIGPIPE.
// It also holds the submission's writing end. After a clean exit the interactor
// gets the end of its input. After a failure it does not: it is stopped once it
// waits, so a rejection from it is always of something that was printed.
// The interactor alone holds its own writing end, and may close that when it likes.
func converse(ctx context.Context, s *runner.Session, c runner.Case, how options) (conversation, error) {
	files, err := s.OpenForReferee(c)
	if err != nil {
		return conversation{}, err
	}
	defer files.Close()
	pipes, err := newPipes(s.Check.Transcript, how.listener)
	if err != nil {
		return conversation{}, err
	}

	referee := s.Check.Referees[runner.Interactor]
	submissionFailed := make(chan struct{})
	interactorRun := referee.NewRun(pipes.toInteractor.reader, pipes.toSubmission.writer, files, how.output)
	interactorRun.Patience = referee.Limits.Wall() + 2*s.Limits.Wall()
	interactorRun.WindDown = submissionFailed
	interactorRun.HandedOver = []int{syscall.Stdout}
	c.Prepare(&interactorRun)

	var d conversation
	var interactorErr error
	var interactor sync.WaitGroup
	interactor.Go(func() {
		d.interactor, interactorErr = s.Machine.Run(ctx, s.Referees[runner.Interactor], interactorRun)
		pipes.toSubmission.end()
		pipes.toInteractor.discard()
	})

	submissionRun := s.NewRun([]*os.File{pipes.toSubmission.reader, pipes.toInteractor.writer, nil})
	d.submission, err = s.Machine.Run(ctx, s.Submission, submissionRun)
	d.unreadByInteractor = pipes.toInteractor.pending()
	d.unreadBySubmission = pipes.toSubmission.pending()
	pipes.toSubmission.discard()
	if err == nil && d.submission.Succeeded() && !how.distrustsExit {
		pipes.toInteractor.end()
	} else {
		close(submissionFailed)
	}
	interactor.Wait()
	d.transcript = pipes.close()
	return d, cmp.Or(err, interactorErr)
}

// rule puts the interactor's judgement on the verdict that the submission's own ending gave.
func (d conversation) rule(interactor *runner.Referee, verdict *result.Case, answer content.Source) error {
	interactorWasStopped := !d.submission.Succeeded() && d.interactor.Breach == sandbox.OverWall
	if interactorWasStopped {
		return d.explainStall(verdict)
	}
	judged, err := interactor.ReadJudgement(d.interactor, runner.Interactor, answer)
	if err != nil {
		return err
	}
	// After a rejection the submission may well crash or spin, for lack of input, so the rejection is the cause.
	// Only a submission that ran to its end too slowly keeps its own verdict.
	endedTooSlowly := verdict.Verdict == result.TimeLimit && d.submission.Succeeded()
	rejectionIsTheCause := judged.Credit == 0 && !endedTooSlowly
	if rejectionIsTheCause || verdict.Verdict == result.Accepted {
		verdict.Verdict = result.Accepted
		verdict.Message = message.Message{}
		judged.Apply(verdict)
	}
	return nil
}

// explainStall looks at a submission that was stopped asleep while the interactor still ran.
func (d conversation) explainStall(verdict *result.Case) error {
	if d.submission.Breach != sandbox.OverWall {
		return nil
	}
	interactorWorked := d.interactor.Wall - d.interactor.Asleep
	switch {
	case interactorWorked > d.submission.Asleep/2:
		return errors.New("the interactor kept the submission waiting: it is too slow, or the machine is too busy")
	case d.unreadByInteractor > 0 && d.unreadBySubmission == 0:
		return runner.RefereeError{
			Message: "the interactor hangs: it does not read what the submission wrote",
			Detail:  d.interactor.Stderr,
		}
	case d.unreadBySubmission > 0:
		verdict.Message = message.New("stopped_reading")
	default:
		verdict.Message = message.New("both_sides_wait")
	}
	return nil
}
