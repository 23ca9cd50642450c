package shape

import (
	"fmt"
	"math"
	"strings"

	"gavel/internal/base/text"
)

// A span is a range with both ends included. A single formula is a span of one.
type span struct{ low, high formula }

func parseSpan(text string, decimals int) (span, error) {
	lowText, highText, isRange := strings.Cut(text, "..")
	if !isRange {
		highText = lowText
	}
	low, err := parseFormula(lowText, decimals)
	if err != nil {
		return span{}, err
	}
	high, err := parseFormula(highText, decimals)
	if err != nil {
		return span{}, err
	}
	if low.isConstant() && high.isConstant() && low.constant > high.constant {
		return span{}, fmt.Errorf("%s is empty; put the smaller bound first", text)
	}
	if !isRange && looksLikeDashedRange(low) {
		return span{}, fmt.Errorf("%s is a subtraction; write a range with two dots, like 1..100", text)
	}
	return span{low: low, high: high}, nil
}

// looksLikeDashedRange reports a formula such as 1-100, which was surely meant as 1..100.
func looksLikeDashedRange(f formula) bool {
	return f.isConstant() && f.constant < 0 && strings.Index(f.text, "-") > 0
}

// excludes reports whether f is a constant that lies beyond a constant end of the span.
func (r span) excludes(f formula) bool {
	if !f.isConstant() {
		return false
	}
	below := r.low.isConstant() && f.constant < r.low.constant
	above := r.high.isConstant() && f.constant > r.high.constant
	return below || above
}

func (r span) single() bool { return r.low.text == r.high.text }

func (r span) String() string {
	if r.single() {
		return r.low.text
	}
	return r.low.text + ".." + r.high.text
}

// limits are a span as it applies to one name, together with what narrows it.
type limits struct {
	span
	path     string
	decimals int
}

// resolved is limits with their formulas worked out.
type resolved struct {
	*limits
	least, most int64
	// tightest holds the formulas that gave least and most.
	tightest struct{ low, high *formula }
	reached  Reached
	// isRangeEnd marks a number on which Wide and Narrow act in place of the other extremes.
	isRangeEnd bool
}

func (l *limits) resolve(s *scope) (resolved, error) {
	r := resolved{limits: l, least: math.MinInt64, most: math.MaxInt64, reached: s.reached}
	r.tightest.low, r.tightest.high = &l.low, &l.high
	if err := r.narrow(&l.span, s); err != nil {
		return r, err
	}
	narrower := s.shape.narrowed[l.path]
	for i := range narrower {
		if err := r.narrow(&narrower[i], s); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r *resolved) narrow(to *span, s *scope) error {
	least, err := to.low.eval(s)
	if err != nil {
		return err
	}
	most, err := to.high.eval(s)
	if least > r.least {
		r.least = least
		r.tightest.low = &to.low
	}
	if most < r.most {
		r.most = most
		r.tightest.high = &to.high
	}
	return err
}

func (r *resolved) interval() interval { return interval{least: r.least, most: r.most} }

// clamp is the number in the range that is nearest to n.
func (r *resolved) clamp(n int64) int64 { return max(r.least, min(r.most, n)) }

// admit says which bound n is outside of, or returns "".
func (r *resolved) admit(n int64) string {
	switch {
	case n < r.least:
		return "below its lower bound " + r.tightest.low.show(r.least/pow10(r.decimals))
	case n > r.most:
		return "above its upper bound " + r.tightest.high.show(r.most/pow10(r.decimals))
	}
	r.reached.noteNumber(r, n)
	return ""
}

func pow10(n int) int64 { return int64(math.Pow10(n)) }

// checkCount checks how many elements or rounds a value has.
func (l *limits) checkCount(count int, noun string, s *scope) error {
	if l.single() {
		return checkSize(count, l.low, noun, s)
	}
	r, err := l.resolve(s)
	if err != nil {
		return err
	}
	outside := r.admit(int64(count))
	switch {
	case outside == "":
		return nil
	case noun == "element":
		return violation("has a length of %d, %s", count, outside)
	}
	return violation("has %s, %s", text.Count(count, noun), outside)
}

func checkSize(count int, want formula, noun string, s *scope) error {
	wanted, err := want.count(s)
	if err == nil && count != wanted {
		err = violation("has %s, not %s", text.Count(count, noun), want.show(int64(wanted)))
	}
	return err
}
