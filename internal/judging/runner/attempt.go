package runner

import (
	"bytes"
	"context"
	"io"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// An Attempt is one run of the submission. Its verdict is AC until its answer is checked.
type Attempt struct {
	result.Case
	Outcome program.Outcome
	// Check judges the answer of an attempt that is AC so far. It is nil where the run has judged itself.
	Check func(context.Context) error
	// Output holds what the submission printed or returned. It has no file where there is no answer to keep.
	Output program.Output
	// Respelt, if not nil, is the answer in its usual spelling, and stands for Output.
	Respelt content.Source
	// Others, if not nil, is what the run gave beside its answer. With OnlyOthers, the answer does not count.
	Others     *casedata.Output
	OnlyOthers bool
	// KeepsVerdict says that the kind has decided whether a dead thread is to blame.
	KeepsVerdict bool
}

// Close throws the output away.
func (a *Attempt) Close() {
	_ = a.Output.Close() // It was only read, and one that was never made has nothing to close.
}

// Answer is what the submission printed, or the JSON of what it returned.
func (a *Attempt) Answer() content.Source {
	switch {
	case a.Respelt != nil:
		return a.Respelt
	case a.Output.File == nil:
		return content.Bytes(nil)
	default:
		return a.Output.Source()
	}
}

// WholeAnswer is the answer together with all else that the problem checks, as an expected output holds them.
func (a *Attempt) WholeAnswer() content.Source {
	if a.Others == nil {
		return a.Answer()
	}
	return func(w io.Writer) (err error) {
		whole := *a.Others
		if !a.OnlyOthers {
			if whole.Stdout, err = a.Answer().ReadAll(); err != nil {
				return err
			}
		}
		return whole.Source()(w)
	}
}

// Reject makes the attempt WA, unless the difference is nil.
func (a *Attempt) Reject(d *compare.Difference) {
	if d == nil {
		return
	}
	a.Verdict = result.WrongAnswer
	a.Message = d.Message
	a.Detail.Expected = d.Expected
	a.Detail.Actual = d.Actual
}

// HashAnswer names the start of an answer by its words, with all else that is checked. It is "" if there is no answer.
func (a *Attempt) HashAnswer() string {
	if a.Output.File == nil {
		return ""
	}
	const (
		hashedSize = 1 << 20
		hashDigits = 16
	)
	start, _ := io.ReadAll(io.LimitReader(a.Output.Reader(), hashedSize))
	digest, _ := content.Bytes(bytes.Join(bytes.Fields(start), []byte(" "))).Digest()
	if a.Others != nil {
		if a.OnlyOthers {
			digest = ""
		}
		digest = content.Key(digest, a.Others)
	}
	return string(digest[:hashDigits])
}
