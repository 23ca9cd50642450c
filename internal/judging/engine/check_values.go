package engine

import (
	"context"

	"gavel/internal/judging/compare"
)

// checkValues compares what a function returned with the expected value.
func (b *BuiltJob) checkValues(_ context.Context, _ caseData, a *attempt) error {
	a.reject(compare.Values(a.expected, a.returned, b.job.Check.Rules))
	return nil
}
