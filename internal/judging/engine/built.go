package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/judging/speed"
	"gavel/internal/report/result"
)

// A BuiltJob is a job whose programs are built. It is ready to run on any input, stored or not.
type BuiltJob struct {
	engine *Engine
	store  *content.Store
	job    Job

	submission *program.Program
	// The referees are nil where the problem has none.
	checkerProgram    *program.Program
	interactorProgram *program.Program
	forMemcheck       *memcheckBuild

	// passedInBatch holds the unit tests that need no run of their own.
	passedInBatch map[program.Test]program.Outcome

	// job has the time limit that holds here, which is statedCPU times factor. factor is 0 if the job states no speed.
	statedCPU time.Duration
	factor    speed.Factor
	// stopsEarly says that a run need not go on far past its limit.
	stopsEarly bool
	// shortened says that the time limit is a search's and not the problem's, so that a near miss means nothing.
	shortened bool
	// quick allows the fast path, and reusesForks lets that make many runs in one process.
	quick, reusesForks bool
}

// BuildJob builds a job's programs. The error is a *program.CompileError only if the submission is to blame.
func (e *Engine) BuildJob(ctx context.Context, store *content.Store, job Job) (*BuiltJob, error) {
	submission, err := e.Build(ctx, job.Program)
	if err != nil {
		return nil, err
	}
	checker, err := e.buildReferee(ctx, job.Check.Checker)
	if err != nil {
		return nil, err
	}
	interactor, err := e.buildReferee(ctx, job.Check.Interactor)
	if err != nil {
		return nil, err
	}
	built := &BuiltJob{
		engine:            e,
		store:             store,
		job:               job,
		submission:        submission,
		checkerProgram:    checker,
		interactorProgram: interactor,
		forMemcheck:       new(memcheckBuild),
		statedCPU:         job.Limits.CPU,
	}
	if job.MachineSpeed == 0 {
		return built, nil
	}
	return built.widened(e.Speed().Factor(job.MachineSpeed)), nil
}

func (e *Engine) buildReferee(ctx context.Context, r *Referee) (*program.Program, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // Most problems have none.
	}
	built, err := e.Build(ctx, r.Program)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		// It must not pass for the student's compile error.
		return nil, fmt.Errorf("the problem's %s: %s", r.Name, rejection.Error())
	}
	return built, err
}

// A runner runs the submission once on a case. The caller closes the attempt.
type runner func(ctx context.Context, c caseData) (*attempt, error)

// A checker judges the answer of an attempt that is AC so far, and changes its verdict if need be.
type checker func(ctx context.Context, c caseData, a *attempt) error

func (b *BuiltJob) runner(c caseData) runner {
	switch {
	case b.job.Program.Source.Suite != nil:
		return b.runSuite
	case b.job.Setup.Prompts:
		return b.runAtTerminal
	case c.command != nil:
		return b.runCommand
	case b.job.Check.Passes > 0:
		return b.runPasses
	case b.job.Check.Interactor != nil:
		return b.runInteraction
	case b.job.Program.Function.UsesCalls():
		return b.runCalls
	case b.job.Program.Function != nil:
		return b.runFunction
	default:
		return b.runStreams
	}
}

func (b *BuiltJob) checker(c caseData) checker {
	if c.command != nil {
		return b.checkCommand(b.answerChecker())
	}
	return b.answerChecker()
}

func (b *BuiltJob) answerChecker() checker {
	switch {
	case b.job.Program.Source.Suite != nil, b.job.Check.Passes > 0:
		return checkNothing
	case b.job.Check.Interactor != nil:
		return b.checkInteraction
	case b.job.Check.Checker != nil:
		return b.checkByProgram
	case b.job.Program.Function.UsesCalls():
		return b.checkCalls
	case b.job.Program.Function != nil:
		return b.checkValues
	default:
		return b.checkByComparison
	}
}

// caseData is a case's files, as runners and checkers read them.
type caseData struct {
	input testFile
	// expected has no source when the run is to make the expected output.
	expected testFile
	// command is nil for a case that is only those two streams.
	command *commandData
	// feedback is nil unless the problem has several passes.
	feedback *feedbackFolder
	// worth is the case's points, where a referee scores in those.
	worth float64
}

// A testFile is data, and its digest if it has one. Runs share one copy of data with a digest.
type testFile struct {
	source content.Source
	digest content.Digest
}

func (b *BuiltJob) dataOf(c Case) (caseData, error) {
	stored := caseData{
		input:    testFile{source: b.store.Source(c.Input), digest: c.Input},
		expected: testFile{source: b.store.Source(c.Output), digest: c.Output},
		worth:    c.Worth,
	}
	return b.unpack(stored, c.Packed)
}

// An attempt is one run of the submission. Its verdict is AC until its answer is checked.
type attempt struct {
	result.Case
	outcome program.Outcome
	// output holds what the submission printed or returned, unless there is an interactor.
	output program.Output
	// interactorOutput holds what an interactor wrote for the checker.
	interactorOutput program.Output
	// returned is a function's result, and expected the one that the case wants.
	returned value.Value
	expected value.Value
	// returnedJSON is that result in the usual spelling. It is set even where returned is not needed.
	returnedJSON content.Source
	// calls are those of a case that has some.
	calls []value.Call
	// gave holds what a command gave beside its answer.
	gave              *casedata.Output
	answerIsUnchecked bool
}

func (a *attempt) close() {
	// They were only read, and one that was never made has nothing to close.
	_ = a.output.Close()
	_ = a.interactorOutput.Close()
}

// answer is what the submission printed, or the JSON of what it returned.
func (a *attempt) answer() content.Source {
	switch {
	case a.returnedJSON != nil:
		return a.returnedJSON
	case a.output.File == nil:
		return content.Bytes(nil)
	default:
		return a.output.Source()
	}
}

// wholeAnswer is the answer together with all else that the problem checks, as an expected output holds them.
func (a *attempt) wholeAnswer() content.Source {
	if a.gave == nil {
		return a.answer()
	}
	return func(w io.Writer) (err error) {
		whole := *a.gave
		if !a.answerIsUnchecked {
			if whole.Stdout, err = a.answer().ReadAll(); err != nil {
				return err
			}
		}
		return whole.Source()(w)
	}
}

// reject makes the attempt WA, unless the difference is nil.
func (a *attempt) reject(d *compare.Difference) {
	if d == nil {
		return
	}
	a.Verdict = result.WrongAnswer
	a.Message = d.Message
	a.Detail.Expected = d.Expected
	a.Detail.Actual = d.Actual
}

// memoryNeeded is the most that one run may take of the machine's memory.
func (b *BuiltJob) memoryNeeded() unit.Bytes {
	return b.job.Limits.Memory + b.job.Program.Source.Language.Overhead
}

// newRun is a run of the submission with some files as its descriptors.
func (b *BuiltJob) newRun(files []*os.File) program.Run {
	return program.Run{
		Files:        files,
		Limits:       b.job.Limits,
		StopAt:       b.stopAt(),
		MayBeWarm:    b.quick,
		MayReuseFork: b.reusesForks,
	}
}

// newAttempt gives a run of the submission the verdict that its way of ending calls for.
func (b *BuiltJob) newAttempt(outcome program.Outcome) *attempt {
	source := b.job.Program.Source
	verdict := classify(outcome, b.job.Limits, source.Language)
	if verdict.Verdict == result.RuntimeError && outcome.ExitCode != 0 && outcome.Signal == 0 {
		verdict.Message += source.ExitHint(outcome.Stderr)
	}
	return &attempt{Case: verdict, outcome: outcome}
}

// judgeCase runs and checks one case. A failure of the judge's own is a JE.
// observe, if not nil, sees the attempt before its output is thrown away.
func (b *BuiltJob) judgeCase(ctx context.Context, c Case, observe func(*attempt)) result.Case {
	verdict, err := retry(ctx, func() (result.Case, error) {
		data, err := b.dataOf(c)
		if err != nil {
			return result.Case{}, err
		}
		return b.runAndCheck(ctx, data, observe)
	})
	if err != nil {
		verdict = judgeError(err)
	}
	verdict.SpeedFactor = b.factor
	if !b.isWorthShowing(verdict) {
		verdict.Detail = nil
	}
	verdict.Detail.MakeValid()
	return verdict
}

func (b *BuiltJob) runAndCheck(ctx context.Context, c caseData, observe func(*attempt)) (result.Case, error) {
	run, check := b.runner(c), b.checker(c)
	a, err := run(ctx, c)
	if err != nil {
		return result.Case{}, err
	}
	defer a.close()
	if observe != nil {
		observe(a)
	}
	if a.Verdict == result.Accepted {
		err = check(ctx, c, a)
	}
	if b.job.Check.Interactor == nil && earnsNothing(a.Case) {
		b.blameDeadThread(a)
	}
	if a.Verdict == result.WrongAnswer && !b.shortened && !b.quick {
		a.AnswerHash = a.hashAnswer()
	}
	return a.Case, err
}

// hashAnswer names the start of an answer by its words, with all else that is checked.
// It is "" for an interaction, which has no answer.
func (a *attempt) hashAnswer() string {
	if a.output.File == nil {
		return ""
	}
	const (
		hashedSize = 1 << 20
		hashDigits = 16
	)
	start, _ := io.ReadAll(io.LimitReader(a.output.Reader(), hashedSize))
	digest, _ := content.Bytes(bytes.Join(bytes.Fields(start), []byte(" "))).Digest()
	if a.gave != nil {
		if a.answerIsUnchecked {
			digest = ""
		}
		digest = content.Key(digest, a.gave)
	}
	return string(digest[:hashDigits])
}

func judgeError(err error) result.Case {
	verdict := result.Case{Verdict: result.JudgeError, Message: err.Error()}
	if failure, ok := errors.AsType[refereeError](err); ok {
		verdict.Detail = &result.Detail{Checker: failure.detail}
	}
	return verdict
}

// isWorthShowing reports whether a case's detail tells anything. Of an accepted case, only a transcript does,
// if one was asked for.
func (b *BuiltJob) isWorthShowing(c result.Case) bool {
	if c.Detail == nil || reflect.ValueOf(*c.Detail).IsZero() {
		return false
	}
	return c.Verdict != result.Accepted || (b.job.Check.Transcript && c.Detail.Transcript != "")
}
