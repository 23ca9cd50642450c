package engine

import (
	"context"
	"errors"
	"os"

	"gavel/internal/judging/program"
)

// runStreams gives the submission the input on standard input, and takes its answer from standard output.
func (b *BuiltJob) runStreams(ctx context.Context, c caseData) (*attempt, error) {
	return b.runWithOutput(ctx, c.input, func(stdin, output *os.File) []*os.File {
		return []*os.File{stdin, output, nil}
	})
}

// descriptors says which descriptors a program gets its input and its file for the answer on.
type descriptors func(stdin, output *os.File) []*os.File

// runWithOutput runs the submission on an input, with a new file for its answer.
func (b *BuiltJob) runWithOutput(ctx context.Context, input testFile, arrange descriptors) (*attempt, error) {
	stdin, err := b.engine.inputs.open(input)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	outcome, err := b.engine.builder.Run(ctx, b.submission, b.newRun(arrange(stdin, output.File)))
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	a := b.newAttempt(outcome)
	a.output = output
	return a, nil
}
