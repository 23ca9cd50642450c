package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
	"gavel/internal/value"
)

// An Entrant is a job's submission, built and ready to run on any input, stored or not.
type Entrant struct {
	engine              *Engine
	store               *content.Store
	job                 Job
	program             *program.Program
	checker, interactor *program.Program
	// hasty says that the time limit is not the problem's, so that a near miss means nothing.
	hasty bool
	// watch, if set, sees each run before its output is thrown away.
	watch func(*attempt)
}

// Enter builds a job's programs. The error is a *program.CompileError only if the submission is to blame.
func (e *Engine) Enter(ctx context.Context, store *content.Store, job Job) (n *Entrant, err error) {
	n = &Entrant{engine: e, store: store, job: job}
	if n.program, err = e.Build(ctx, job.Program); err != nil {
		return nil, err
	}
	if n.checker, err = e.buildReferee(ctx, job.Check.Checker); err != nil {
		return nil, err
	}
	n.interactor, err = e.buildReferee(ctx, job.Check.Interactor)
	return n, err
}

func (e *Engine) buildReferee(ctx context.Context, r *Referee) (*program.Program, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // Most problems have none.
	}
	built, err := e.Build(ctx, r.Program)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		return nil, fmt.Errorf("the problem's %s: %s", r.Name, rejection.Error())
	}
	return built, err
}

func (n *Entrant) memory() unit.Bytes {
	return n.job.Limits.Memory + n.job.Program.Source.Language.Overhead
}

// An attempt is one run of the submission. Its verdict is AC until its answer is checked.
type attempt struct {
	result.Case
	outcome program.Outcome
	output  program.Output
	// returned is a function's result.
	returned value.Value
}

func (a *attempt) answer() content.Source {
	if a.returned != nil {
		return content.Bytes(append(value.Append(nil, a.returned), '\n'))
	}
	return a.output.Source()
}

func (a *attempt) reject(d *compare.Difference) {
	if d != nil {
		a.Verdict, a.Message = result.WrongAnswer, d.Message
		a.Detail.Expected, a.Detail.Actual = d.Expected, d.Actual
	}
}

// attempt runs the submission. shared, if not "", names the case, so that its input is copied only once.
func (n *Entrant) attempt(ctx context.Context, shared content.Digest, input content.Source, expected value.Value) (*attempt, error) {
	function := n.job.Program.Function
	if raw, l := input, n.job.Program.Source.Language; function != nil {
		if shared != "" {
			shared = content.Key(shared, l.Dialect, function, l.DriverInput(function, nil, expected))
		}
		input = func(w io.Writer) error {
			args, err := readArguments(function, raw)
			if err == nil {
				_, err = w.Write(l.DriverInput(function, args, expected))
			}
			return err
		}
	}
	stdin, err := n.engine.inputs.open(shared, input)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	files := []*os.File{stdin, output.File, nil}
	if function != nil {
		files = []*os.File{stdin, nil, nil, output.File}
	}
	outcome, err := n.engine.workshop.Run(ctx, n.program, program.Run{Files: files, Limits: n.job.Limits})
	a := &attempt{Case: classify(outcome, n.job.Limits, n.job.Program.Source.Language), outcome: outcome, output: output}
	if err == nil && function != nil && a.Verdict == result.Accepted {
		err = n.readReturned(a, expected)
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	return a, nil
}

func (n *Entrant) readReturned(a *attempt, expected value.Value) error {
	function := n.job.Program.Function
	data, err := a.output.Source().ReadAll()
	switch {
	case err != nil:
		return err
	case string(data) == language.WrongFunction:
		a.Verdict, a.Message = result.CompileError, n.program.WrongFunction()
	case len(data) == 0:
		a.Verdict, a.Message = result.RuntimeError, fmt.Sprintf("the program ended before %s returned", function.Name)
	default:
		if a.returned, err = value.Parse(function.Result, data); err != nil {
			a.returned = nil
			a.reject(&compare.Difference{
				Message:  "returned a value that is not of type " + function.Result.String(),
				Expected: text.Clip(string(value.Append(nil, expected)), 60), Actual: text.Clip(string(data), 60),
			})
		}
	}
	return nil
}

func readArguments(function *value.Signature, input content.Source) ([]value.Value, error) {
	data, err := input.ReadAll()
	if err != nil {
		return nil, err
	}
	return function.ParseArguments(data)
}

func readResult(function *value.Signature, output content.Source) (value.Value, error) {
	data, err := output.ReadAll()
	if err != nil {
		return nil, err
	}
	return value.Parse(function.Result, bytes.TrimSpace(data))
}

// judgeCase runs and checks one case. A failure of the judge's own is a JE.
func (n *Entrant) judgeCase(ctx context.Context, c Case) result.Case {
	verdict, err := retry(ctx, func() (result.Case, error) {
		if n.interactor != nil {
			return n.interact(ctx, c)
		}
		return n.check(ctx, c)
	})
	if err != nil {
		verdict = result.Case{Verdict: result.JudgeError, Message: err.Error()}
		if failure, ok := errors.AsType[refereeError](err); ok {
			verdict.Detail = &result.Detail{Checker: failure.detail}
		}
	}
	if d := verdict.Detail; d != nil && (*d == result.Detail{} || verdict.Verdict == result.Accepted && d.Transcript == "") {
		verdict.Detail = nil
	}
	verdict.Detail.MakeValid()
	return verdict
}

func (n *Entrant) check(ctx context.Context, c Case) (verdict result.Case, err error) {
	store := n.store
	var expected value.Value
	if function := n.job.Program.Function; function != nil {
		if expected, err = readResult(function, store.Source(c.Output)); err != nil {
			return verdict, err
		}
	}
	a, err := n.attempt(ctx, c.Input, store.Source(c.Input), expected)
	if err != nil {
		return verdict, err
	}
	defer a.output.Close()
	if n.watch != nil {
		n.watch(a)
	}
	switch {
	case a.Verdict != result.Accepted:
	case n.checker != nil && n.hasty && sameData(store.Source(c.Output), a.answer()):
		// A search for a wrong answer need not ask about the reference solver's own.
	case n.checker != nil:
		if err = n.selfCheck(ctx, c); err == nil {
			err = n.consult(ctx, c, a.answer(), &a.Case)
		}
	case expected != nil:
		a.reject(compare.Values(expected, a.returned, n.job.Check.Rules))
	default:
		want := store.Open(c.Output)
		defer want.Close()
		var difference *compare.Difference
		difference, err = compare.Streams(want, a.output.Reader(), n.job.Check.Rules)
		a.reject(difference)
	}
	return a.Case, err
}
