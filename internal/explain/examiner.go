package explain

import (
	"context"
	"errors"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// An examiner runs other builds of one submission. A tool that is missing or fails gives no evidence, and no error.
type examiner struct {
	engine *engine.Engine
	job    engine.Job
}

// A example is an input with its answer.
type example struct{ input, expected []byte }

func (s example) isSmall() bool { return len(s.input) <= smallSize }

func (s *Suspect) examiner() examiner { return examiner{engine: s.oracle.engine, job: s.job} }

func (s *Suspect) exampleOf(ctx context.Context, p *Probe) (example, error) {
	expected, err := s.oracle.Expected(ctx, p)
	return example{input: p.Input, expected: expected}, err
}

func storedExample(store *content.Store, c engine.Case) (example, error) {
	input, inputErr := store.Source(c.Input).ReadAll()
	expected, outputErr := store.Source(c.Output).ReadAll()
	return example{input: input, expected: expected}, errors.Join(inputErr, outputErr)
}

func (x examiner) source() lang.Source { return x.job.Program.Source }

// build builds a form of the source, with room for the time and memory that tools add.
func (x examiner) build(ctx context.Context, source lang.Source) (*engine.BuiltJob, error) {
	job := x.job
	job.Program.Source = source
	job.TimingOnly = true
	job.Limits.CPU *= 3
	job.Limits.Memory *= 4
	return x.engine.BuildJob(ctx, new(content.Store), job)
}

// sanitized builds the submission with its sanitizers, and with a fill if the compiler knows those. stack may be 0.
func (x examiner) sanitized(ctx context.Context, fill lang.Fill, stack unit.Bytes) (*engine.BuiltJob, error) {
	source := x.source().Sanitized(fill)
	if stack > 0 {
		source, _ = source.WithStack(stack)
	}
	built, err := x.build(ctx, source)
	if _, rejected := errors.AsType[*program.CompileError](err); rejected && fill != lang.NoFill {
		return x.sanitized(ctx, lang.NoFill, stack)
	}
	return built, err
}

// smallRunLimit is ample for any build on a small input, and ends a run without end soon.
const smallRunLimit = 2 * time.Second

// try runs a build, which may be nil. The verdict is SKIP if there was no run to speak of.
func try(ctx context.Context, built *engine.BuiltJob, on example) engine.Trial {
	if built == nil {
		return trialWith(result.Skipped)
	}
	limit := built.Limits().CPU
	if on.isSmall() {
		limit = smallRunLimit
	}
	return tryWithin(ctx, built, limit, on)
}

func tryWithin(ctx context.Context, built *engine.BuiltJob, limit time.Duration, on example) engine.Trial {
	trial, err := built.Within(limit).Try(ctx, content.Bytes(on.input), content.Bytes(on.expected))
	if err != nil || trial.Verdict == result.JudgeError {
		return trialWith(result.Skipped)
	}
	return trial
}

// warnings are those of the compiler of C or C++.
func (x examiner) warnings(ctx context.Context) []crash.Warning {
	_, err := x.build(ctx, x.source().ForWarnings())
	if rejection, rejected := errors.AsType[*program.CompileError](err); rejected {
		return crash.ReadWarnings(x.source(), rejection.Output)
	}
	return nil
}

// memoryErrors runs the submission under valgrind. ran is false if that could not be done.
func (x examiner) memoryErrors(ctx context.Context, on example) (found []result.MemoryError, ran bool) {
	const limit = 5 * time.Second
	built, err := x.engine.BuildJob(ctx, new(content.Store), x.job)
	if err == nil {
		built, err = built.UnderValgrind(ctx, engine.Memcheck{CPU: limit})
	}
	if err != nil {
		return nil, false
	}
	trial := tryWithin(ctx, built, limit, on)
	return trial.MemoryErrors, trial.Verdict != result.Skipped
}

// shownCode bounds a line of source or of a report.
const shownCode = 200

func causeAt(place crash.Place, kind result.CauseKind, words message.Message) result.Cause {
	return result.Cause{
		Kind: kind,
		File: place.File,
		Line: place.Line,
		Text: message.Text(words),
		Code: text.Valid(text.Clip(place.Code, shownCode)),
	}
}
