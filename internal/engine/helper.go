package engine

import (
	"context"
	"os"

	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/result"
)

// HelperRun is how a generator or validator ended.
type HelperRun struct {
	// Case has the verdict AC for a clean exit, and otherwise says what went wrong.
	result.Case
	// ExitCode is -1 if the program did not exit by itself.
	ExitCode int
}

// RunHelper runs one of a problem's programs on an input, and passes what it printed to use.
func (e *Engine) RunHelper(ctx context.Context, h Helper, built *program.Program, input content.Source, use func(HelperRun, content.Source) error) error {
	release, err := e.slots.acquire(ctx, min(h.Limits.Memory, compilerMemory))
	if err != nil {
		return err
	}
	defer release()
	var output program.Output
	defer func() { _ = output.Close() }()
	outcome, err := retry(ctx, func() (program.Outcome, error) {
		stdin, err := program.NewInput(input)
		if err != nil {
			return program.Outcome{}, err
		}
		defer stdin.Close()
		_ = output.Close() // That of an earlier try.
		if output, err = program.NewOutput(); err != nil {
			return program.Outcome{}, err
		}
		return e.workshop.Run(ctx, built, program.Run{Args: h.Args, Files: []*os.File{stdin, output.File, nil}, Limits: h.Limits})
	})
	if err != nil {
		return err
	}
	return use(HelperRun{classify(outcome, h.Limits, h.Program.Source.Language), exitCode(outcome)}, output.Source())
}

func exitCode(o program.Outcome) int {
	if o.Signal != 0 || o.Breach != "" {
		return -1
	}
	return o.ExitCode
}
