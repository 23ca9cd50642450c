package runner

import (
	"io"

	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
	"gavel/internal/report/result"
)

// checkByComparison compares what the submission printed with the expected output, by the problem's rules.
func (s *Session) checkByComparison(c Case, a *Attempt) error {
	expected := c.Expected.open()
	defer expected.Close()
	difference, err := compare.Streams(expected, a.Output.Reader(), s.Check.Rules)
	a.Reject(difference)
	// A search has no use for reasons, and runs the input that it shows again.
	if difference == nil || err != nil || s.Searching {
		return err
	}
	return s.lookCloser(c, a)
}

// lookCloser says more of a short wrong answer: how it nearly matches, what is around the difference, or where data that is not text differs.
func (s *Session) lookCloser(c Case, a *Attempt) error {
	expected := c.Expected.open()
	defer expected.Close()
	want, err := io.ReadAll(io.LimitReader(expected, compare.NearMissSize+1))
	if err != nil || len(want) > compare.NearMissSize {
		return err
	}
	got, err := io.ReadAll(io.LimitReader(a.Output.Reader(), compare.NearMissSize+1))
	if err != nil || len(got) > compare.NearMissSize {
		return err
	}
	rules := s.Check.Rules
	if !casedata.IsText(want) && rules.Mode == compare.Exact {
		a.Reject(compare.Bytes(want, got))
		return nil
	}
	miss := compare.FindNearMiss(want, got, rules)
	if miss == nil {
		if expected, actual, found := compare.Context(string(want), string(got), rules); found {
			a.Detail.Context = &result.Difference{Expected: text.Valid(expected), Actual: text.Valid(actual)}
		}
		return nil
	}
	a.Message = a.Message.And(miss.Reason())
	a.Credit = 1
	for _, kind := range miss.Kinds {
		a.NearMiss = append(a.NearMiss, string(kind))
		a.Credit = min(a.Credit, s.Check.NearMissCredit[kind])
	}
	a.Detail.Differences = []result.Difference{{Expected: miss.Expected, Actual: miss.Actual}}
	return nil
}
