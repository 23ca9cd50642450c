package command

import (
	"context"
	"errors"
	"os"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// A caseRun is one run on a case that has been taken apart.
type caseRun struct {
	*runner.Session
	setup casedata.Setup
	forms casedata.Forms
	// streams is the case's standard input and expected standard output.
	streams runner.Case
	// given is the input as the program gets it.
	given casedata.Input
	// wanted is nil when the run is to make the expected output.
	wanted *casedata.Output
}

// Run implements kind.Kind.
func (k Kind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	r := &caseRun{Session: s, setup: k.Setup, forms: k.Forms, streams: c}
	if err := r.unpack(); err != nil {
		return nil, err
	}
	run := r.runCommand
	if k.Setup.Prompts {
		run = r.runAtTerminal
	}
	a, err := run(ctx)
	if err == nil {
		a.Check = func(ctx context.Context) error { return r.check(ctx, a) }
	}
	return a, err
}

func (r *caseRun) unpack() error {
	in, err := casedata.ReadInput(r.streams.Input.Source)
	if err != nil {
		return err
	}
	r.streams.Input = runner.Held(in.Stdin)
	r.Session = new(*r.Session)
	r.setup, r.Check.Rules = in.Own.Apply(r.setup, r.Check.Rules)
	if r.given, err = r.setup.Deliver(in); err != nil || r.streams.Expected.Source == nil {
		return err
	}
	wanted, err := casedata.ReadOutput(r.streams.Expected.Source)
	if r.setup.HasTurns() {
		wanted.Stdout = casedata.Shown(wanted.Stdout)
		for i, other := range wanted.Alternatives {
			wanted.Alternatives[i] = casedata.Shown(other)
		}
	}
	r.wanted = &wanted
	return err
}

// runCommand gives the submission a case's arguments and files, and keeps all that the problem checks.
func (r *caseRun) runCommand(ctx context.Context) (*runner.Attempt, error) {
	given := r.given
	stdin, err := r.Machine.Open(runner.File{Source: content.Bytes(given.Stdin)})
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	stdout, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	a, err := r.runInFolder(ctx, r.NewRun([]*os.File{stdin, stdout.File, nil}), stdout)
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	return a, nil
}

// runInFolder makes a run whose first two descriptors are set. stdout holds what it printed, once it has ended.
func (r *caseRun) runInFolder(
	ctx context.Context, run program.Run, stdout program.Output,
) (*runner.Attempt, error) {
	setup := r.setup
	run.Args = r.given.Args
	run.Start, run.Links = r.given.Files, r.given.Links
	var left leftFiles
	if setup.OutputFile != "" || setup.Checks(casedata.Files) {
		run.Inspect = func(folder program.Folder) error { return left.read(folder, r) }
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
	outcome, err := r.Machine.Run(ctx, r.Submission, run)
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
	a := r.newCommandAttempt(outcome)
	a.Others = gave
	a.OnlyOthers = !setup.Checks(casedata.Stdout)
	a.Output = stdout
	return a, left.apply(a, r)
}

// newCommandAttempt leaves a status other than 0 for the check, if the problem has one.
func (r *caseRun) newCommandAttempt(outcome program.Outcome) *runner.Attempt {
	a := r.NewAttempt(outcome)
	if a.Verdict == result.RuntimeError && outcome.Signal == 0 && r.allowsStatus(outcome) {
		withoutStatus := outcome
		withoutStatus.ExitCode = 0
		a = r.NewAttempt(withoutStatus)
	}
	a.Detail.Command = r.typedCommand(r.given)
	return a
}

// allowsStatus reports whether a status other than 0 is no crash. An uncaught error is one, whatever status is expected.
func (r *caseRun) allowsStatus(outcome program.Outcome) bool {
	return r.setup.MayFail() && !r.Spec.Source.Language.EndedUncaught(outcome.ExitCode, outcome.Stderr)
}

// typedCommand is a run's command as a student could type it, in a folder with the case's files.
func (r *caseRun) typedCommand(given casedata.Input) string {
	const longest = 2000
	return text.Clip(casedata.Quote(append(r.Submission.Typed(), given.Args...)), longest)
}
