package engine

import (
	"context"
	"errors"
	"os"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// commandData is what a case has beyond its two streams.
type commandData struct {
	// given is the input as the program gets it.
	given casedata.Input
	// wanted is nil when the run is to make the expected output.
	wanted *casedata.Output
}

// unpack takes a case apart if it is more than two streams. Its input and expected output are then those streams.
func (b *BuiltJob) unpack(c caseData, isPacked bool) (caseData, error) {
	setup := b.job.Setup
	if !isPacked && setup.IsPlain() {
		return c, nil
	}
	in, err := casedata.ReadInput(c.input.source)
	if err != nil {
		return c, err
	}
	c.input = heldFile(in.Stdin)
	c.command = &commandData{}
	if c.command.given, err = setup.Deliver(in); err != nil || c.expected.source == nil {
		return c, err
	}
	wanted, err := casedata.ReadOutput(c.expected.source)
	c.expected = heldFile(wanted.Stdout)
	c.command.wanted = &wanted
	return c, err
}

func heldFile(data []byte) testFile {
	digest, _ := content.Bytes(data).Digest() // Bytes in memory can always be read.
	return testFile{source: content.Bytes(data), digest: digest}
}

// runCommand gives the submission a case's arguments and files, and keeps all that the problem checks.
func (b *BuiltJob) runCommand(ctx context.Context, c caseData) (*attempt, error) {
	given := c.command.given
	stdin, err := b.engine.inputs.open(testFile{source: content.Bytes(given.Stdin)})
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	stdout, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	a, err := b.runInFolder(ctx, c, b.newRun([]*os.File{stdin, stdout.File, nil}), stdout)
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	return a, nil
}

// runInFolder makes a run whose first two descriptors are set. stdout holds what it printed, once it has ended.
func (b *BuiltJob) runInFolder(
	ctx context.Context, c caseData, run program.Run, stdout program.Output,
) (*attempt, error) {
	setup := b.job.Setup
	run.Args = c.command.given.Args
	run.Start = c.command.given.Files
	var left leftFiles
	if setup.OutputFile != "" || setup.Checks(casedata.Files) {
		run.Inspect = func(folder program.Folder) error { return left.read(folder, b.job, c.command.wanted) }
	}
	var stderr program.Output
	if setup.Checks(casedata.Stderr) {
		var err error
		if stderr, err = program.NewOutput(); err != nil {
			return nil, err
		}
		defer stderr.Close()
		run.Files[2] = stderr.File
	}
	outcome, err := b.engine.builder.Run(ctx, b.submission, run)
	if err != nil {
		return nil, err
	}
	gave := &casedata.Output{Files: left.files}
	if setup.Checks(casedata.Stderr) {
		if gave.Stderr, err = stderr.Source().ReadAll(); err != nil {
			return nil, err
		}
		outcome.Stderr = program.Tail(string(gave.Stderr), program.KeptText)
	}
	if setup.Checks(casedata.Exit) || setup.IgnoresExit {
		gave.Exit = outcome.ExitCode
	}
	a := b.newCommandAttempt(outcome, c)
	a.gave = gave
	a.answerIsUnchecked = !setup.Checks(casedata.Stdout)
	a.output = stdout
	return a, left.settle(a, b.job)
}

// newCommandAttempt leaves a status other than 0 for the check, if the problem has one.
func (b *BuiltJob) newCommandAttempt(outcome program.Outcome, c caseData) *attempt {
	a := b.newAttempt(outcome)
	if a.Verdict == result.RuntimeError && outcome.Signal == 0 && b.allowsStatus(outcome, c) {
		withoutStatus := outcome
		withoutStatus.ExitCode = 0
		a = b.newAttempt(withoutStatus)
	}
	a.Detail.Command = b.typedCommand(c.command.given)
	return a
}

// allowsStatus reports whether a status other than 0 is no crash. Ignoring the status does not hide an uncaught error.
func (b *BuiltJob) allowsStatus(outcome program.Outcome, c caseData) bool {
	if !b.job.Setup.IgnoresExit {
		return b.job.Setup.Checks(casedata.Exit)
	}
	return c.command.wanted.PassesBy(outcome.ExitCode) || !b.job.Program.Source.Language.Crashed(outcome.Stderr)
}

// typedCommand is a run's command as a student could type it, in a folder with the case's files.
func (b *BuiltJob) typedCommand(given casedata.Input) string {
	const longest = 2000
	return text.Clip(casedata.Quote(append(b.submission.Typed(), given.Args...)), longest)
}
