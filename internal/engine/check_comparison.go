package engine

import (
	"context"

	"gavel/internal/compare"
)

// checkByComparison compares what the submission printed with the expected output, by the problem's rules.
func (b *BuiltJob) checkByComparison(_ context.Context, c caseData, a *attempt) error {
	expected := b.store.Open(c.expected.digest)
	defer expected.Close()
	difference, err := compare.Streams(expected, a.output.Reader(), b.job.Check.Rules)
	a.reject(difference)
	return err
}
