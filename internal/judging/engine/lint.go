package engine

import (
	"context"
	"path"

	"gavel/internal/base/message"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// judgeLint holds the submission to a group's names, and runs its linter, which must exit with 0.
func (b *BuiltJob) judgeLint(ctx context.Context, linter lang.Linter) result.Case {
	l := b.job.Program.Source.Language
	command := linter.Commands[l.ID]
	names := linter.Constructs(l.ID)
	var breaches message.Message
	for _, complaint := range names.Check(b.job.Program.Source).Complaints() {
		breaches = breaches.And(complaint)
	}
	switch {
	case breaches.English != "":
		return result.Case{Verdict: result.WrongAnswer, Message: breaches}
	case command == nil && !names.IsEmpty():
		return result.Case{Verdict: result.Accepted}
	case command == nil:
		return result.Case{Verdict: result.Accepted, Message: message.New("no_linter", l.Name)}
	}
	release, err := b.engine.slots.acquire(ctx, compilerMemory)
	if err != nil {
		return judgeError(err)
	}
	defer release()
	linted, err := runner.Retry(ctx, func() (program.Linting, error) {
		return b.engine.machine.Lint(ctx, b.job.Program, linter)
	})
	if err != nil {
		return judgeError(err)
	}
	if linted.Succeeded() {
		return result.Case{Verdict: result.Accepted}
	}
	return result.Case{
		Verdict: result.WrongAnswer,
		Message: message.New("linter_failed", path.Base(command[0]), linted.ExitCode),
		Detail:  &result.Detail{Linter: linted.Output},
	}
}
