package engine

import (
	"context"
	"errors"
	"os"

	"gavel/internal/base/content"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// HelperRun is how a generator or validator ended.
type HelperRun struct {
	// Case has the verdict AC for a clean exit, and otherwise says what went wrong.
	result.Case
	// ExitCode is -1 if the program did not exit by itself.
	ExitCode int
}

// RunHelper runs one of a problem's programs on an input, and passes what it printed to use.
func (e *Engine) RunHelper(
	ctx context.Context, h runner.Helper, built *program.Program, input content.Source,
	use func(HelperRun, content.Source) error,
) error {
	release, err := e.slots.acquire(ctx, min(h.Limits.Memory, compilerMemory))
	if err != nil {
		return err
	}
	defer release()
	a, err := runner.Retry(ctx, func() (*runner.Attempt, error) {
		return e.runHelperOnce(ctx, h, built, input)
	})
	if err != nil {
		return err
	}
	defer a.Close()
	return use(HelperRun{Case: a.Case, ExitCode: runner.ExitCode(a.Outcome)}, a.Answer())
}

func (e *Engine) runHelperOnce(
	ctx context.Context, h runner.Helper, built *program.Program, input content.Source,
) (*runner.Attempt, error) {
	stdin, err := program.NewInput(input)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	run := program.Run{Args: h.Args, Files: []*os.File{stdin, output.File, nil}, Limits: h.Limits, MayBeWarm: h.Quick}
	outcome, err := e.machine.Run(ctx, built, run)
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	verdict := runner.Classify(outcome, h.Limits, h.Program.Source.Language)
	return &runner.Attempt{Case: verdict, Outcome: outcome, Output: output}, nil
}
