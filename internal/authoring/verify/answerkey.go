package verify

import (
	"cmp"
	"context"
	"io"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/report/result"
)

// An expectation is one case's expected output.
type expectation struct {
	output   content.Source
	isSample bool
	isLarge  bool
}

// An answer is an expected output, and the cases that have just those bytes.
type answer struct {
	output content.Source
	// likeness is equal for any two outputs that may match.
	likeness   uint64
	isBlank    bool
	isShort    bool
	cases      int
	largeCases int
}

// An answerKey is all of a problem's expected outputs.
type answerKey struct {
	rules    compare.Rules
	function *value.Signature

	cases    int
	answers  []*answer
	byDigest map[content.Digest]*answer
	// samples and secrets are the words in the answers of those cases.
	samples vocabulary
	secrets vocabulary
}

// add reads an output once.
func (k *answerKey) add(e expectation) error {
	scan := &answerScan{isJSON: k.function != nil, isTolerant: k.rules.Numbers || k.function != nil, words: &k.secrets}
	if e.isSample {
		scan.words = &k.samples
	}
	digest, err := content.Source(func(hash io.Writer) error { return e.output(io.MultiWriter(hash, scan)) }).Digest()
	if err != nil {
		return err
	}
	scan.endToken()
	a := k.byDigest[digest]
	if a == nil {
		a = &answer{output: e.output, likeness: scan.likeness, isBlank: scan.tokens == 0}
		if scan.size <= shortAnswer {
			a.output = content.Bytes(scan.head)
			a.isShort = true
		}
		if k.byDigest == nil {
			k.byDigest = map[content.Digest]*answer{}
		}
		k.byDigest[digest] = a
		k.answers = append(k.answers, a)
	}
	k.cases++
	a.cases++
	if e.isLarge {
		a.largeCases++
	}
	return nil
}

// bestConstant finds the expected output that passes the most cases.
func (k *answerKey) bestConstant(ctx context.Context) (*result.Passes, error) {
	alike := map[uint64][]*answer{}
	for _, a := range k.answers {
		alike[a.likeness] = append(alike[a.likeness], a)
	}
	// Within a tolerance any answer may match any other. Trying only the commonest keeps the work linear.
	const shortTry, longTry, mostEffort = 1, 25, 50
	effort := map[uint64]int{}
	best := &result.Passes{}
	commonestFirst := func(a, b *answer) int { return cmp.Compare(b.cases, a.cases) }
	for _, candidate := range slices.SortedStableFunc(slices.Values(k.answers), commonestFirst) {
		if effort[candidate.likeness] >= mostEffort {
			continue
		}
		if candidate.isShort {
			effort[candidate.likeness] += shortTry
		} else {
			effort[candidate.likeness] += longTry
		}
		passes, err := k.passedBy(candidate, alike[candidate.likeness])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if passes.Cases > best.Cases {
			best = passes
		}
	}
	return best, nil
}

func (k *answerKey) passedByNothing() (*result.Passes, error) {
	blank := slices.DeleteFunc(slices.Clone(k.answers), func(a *answer) bool { return !a.isBlank })
	return k.passedBy(&answer{output: content.Bytes(nil)}, blank)
}

func (k *answerKey) passedBy(printed *answer, among []*answer) (*result.Passes, error) {
	passes := &result.Passes{}
	for _, expected := range among {
		matches, err := k.matches(expected, printed)
		if err != nil {
			return nil, err
		}
		if matches {
			passes.Cases += expected.cases
			passes.LargeCases += expected.largeCases
		}
	}
	passes.Share = float64(passes.Cases) / float64(k.cases)
	return passes, nil
}

func (k *answerKey) matches(expected, printed *answer) (bool, error) {
	if expected == printed {
		return true, nil
	}
	if k.function.IsPlain() {
		want, wantErr := k.returned(expected)
		got, gotErr := k.returned(printed)
		if err := cmp.Or(wantErr, gotErr); err != nil {
			return false, err
		}
		return compare.Values(want, got, k.rules) == nil, nil
	}
	want := expected.output.Open()
	defer want.Close()
	got := printed.output.Open()
	defer got.Close()
	difference, err := compare.Streams(want, got, k.rules)
	return difference == nil, err
}

func (k *answerKey) returned(a *answer) (value.Value, error) {
	data, err := a.output.ReadAll()
	if err != nil {
		return nil, err
	}
	return value.Parse(k.function.Result, data)
}
