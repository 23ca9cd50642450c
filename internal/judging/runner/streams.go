package runner

import (
	"context"
	"errors"
	"os"

	"gavel/internal/judging/program"
)

// RunStreams gives the submission the input on standard input, and takes its answer from standard output.
func (s *Session) RunStreams(ctx context.Context, c Case) (*Attempt, error) {
	return s.RunWithOutput(ctx, c.Input, func(stdin, output *os.File) []*os.File {
		return []*os.File{stdin, output, nil}
	})
}

// Descriptors says which descriptors a program gets its input and its file for the answer on.
type Descriptors func(stdin, output *os.File) []*os.File

// RunWithOutput runs the submission on an input, with a new file for its answer.
func (s *Session) RunWithOutput(ctx context.Context, input File, arrange Descriptors) (*Attempt, error) {
	stdin, err := s.Machine.Open(input)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	outcome, err := s.Machine.Run(ctx, s.Submission, s.NewRun(arrange(stdin, output.File)))
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	a := s.NewAttempt(outcome)
	a.Output = output
	return a, nil
}
