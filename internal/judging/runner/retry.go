package runner

import (
	"context"
	"errors"

	"gavel/internal/base/fault"
	"gavel/internal/judging/program"
)

// Retry gives a second try to what failed on the judge's side, such as a
// sandbox that died, and marks a second failure as the machine's.
func Retry[T any](ctx context.Context, try func() (T, error)) (value T, err error) {
	defer fault.Recover(&err)
	value, err = try()
	_, refereeFailed := errors.AsType[RefereeError](err)
	if isJudgesFault(ctx, err) && !refereeFailed {
		value, err = try()
	}
	if isJudgesFault(ctx, err) {
		return value, fault.Machine(err)
	}
	return value, err
}

// isJudgesFault reports a failure that neither a source, a user's file nor Ctrl-C explains.
func isJudgesFault(ctx context.Context, err error) bool {
	if err == nil || ctx.Err() != nil {
		return false
	}
	_, rejected := errors.AsType[*program.CompileError](err)
	_, mistake := errors.AsType[*fault.Mistake](err)
	return !rejected && !mistake
}
