package shape

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

type intKind struct {
	scalarDefaults
	limits
	// isSize marks a number that a length depends on.
	isSize bool
	// isOuter marks a number that stands outside any list or repeat.
	isOuter bool
	// countsTests marks the count of a repeat whose rounds are whole tests, with sizes of their own.
	countsTests bool
	// edgesOf is the graph that this counts the edges of, if any.
	edgesOf *graphKind
	// capacities give the most that it can count of things that must all differ, if that is known in a scope.
	capacities []func(*scope) (most int64, known bool)
	// isUsed marks a number that a bound or a length depends on.
	isUsed bool
	// isEven marks the length of balanced brackets.
	isEven bool
	// isInternal marks a number that no input shows, and whose bounds are not the manifest's.
	isInternal bool
	end        rangeEnd
	// drift is nil unless the number moves one way from round to round.
	drift *drift
}

func (d *declarer) declareInt(n document.Node, path string) (kind, error) {
	k := &intKind{limits: limits{path: path}, isOuter: d.prefix == ""}
	return k, document.Fields{"int": d.span(&k.span, 0, false)}.Read(n)
}

func (*intKind) read(r *reader, _ *scope) (Value, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	n, err := strconv.ParseInt(string(token), 10, 64)
	// Languages disagree on 007 and +7, so a test must not hold them.
	isPadded := token[0] == '+' || (len(token) > 1 && bytes.TrimPrefix(token, []byte{'-'})[0] == '0')
	if err != nil || isPadded {
		return nil, r.fail("is %q, which is not a plain whole number", text.Clip(string(token), 30))
	}
	return n, nil
}

func (*intKind) write(out []byte, v Value) []byte { return strconv.AppendInt(out, integer(v), 10) }

func (k *intKind) check(v Value, s *scope) error {
	r, err := k.resolve(s)
	if err != nil {
		return err
	}
	return r.checkInt(v)
}

func (r *resolved) checkInt(v Value) error {
	if outside := r.admit(integer(v)); outside != "" {
		return violation("is %d, %s", v, outside)
	}
	return nil
}

func (k *intKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.resolve(s)
	return r.checkInt, err
}

func (k *intKind) role() role {
	switch {
	case k.countsTests:
		return roleTests
	case k.isSize:
		return roleSize
	case k.isOuter:
		return roleOuter
	}
	return roleValue
}

func (k *intKind) interval(d *drawer, s *scope) (interval, error) {
	r, err := k.resolve(s)
	if err != nil {
		return interval{}, err
	}
	if k.edgesOf != nil {
		if least, most, known := k.edgesOf.edgeRange(s); known {
			r.least = max(r.least, least)
			r.most = min(r.most, most)
		}
	}
	for _, capacity := range k.capacities {
		if most, known := capacity(s); known {
			r.most = min(r.most, most)
		}
	}
	if k.drift != nil {
		k.drift.share(&r, d.random, s)
	}
	r.isRangeEnd = k.end.opens || k.end.closes
	choices, err := d.interval(r, k.role())
	k.end.lean(&choices, d, s)
	return choices, err
}

func (k *intKind) draw(d *drawer, s *scope) (Value, error) {
	choices, err := k.interval(d, s)
	if err != nil {
		return nil, err
	}
	n := d.pick(choices)
	if k.isEven {
		r, _ := k.resolve(s) // Finding the choices has shown that this works.
		n = nearestEven(n, r.interval())
	}
	return n, nil
}

func (k *intKind) sampler(d *drawer, s *scope) (func() Value, error) {
	choices, err := k.interval(d, s)
	return func() Value { return d.pick(choices) }, err
}

func (k *intKind) simpler(v Value, in *scope) []Value {
	r, err := k.resolve(in)
	if err != nil || k.isSize {
		return nil
	}
	return plainerNumbers(integer(v), r.interval())
}

func (k *intKind) traits() traits {
	t := traits{values: &k.limits, isAlwaysValid: true}
	if !k.isSize {
		t.leanings = numberLeanings
	}
	return t
}

// cut keeps a position pointing at the same element.
func (k *intKind) cut(v Value, c cut, _ *scope) Value {
	isPosition := !k.isSize && k.high.bare() == c.size
	if n := integer(v); isPosition && n > int64(c.from) {
		return max(int64(c.from), n-int64(c.to-c.from))
	}
	return v
}

// repair clamps a number, which a smaller size may have left outside its bounds.
func (k *intKind) repair(at place, s *scope) {
	if r, err := k.resolve(s); err == nil && (!k.isSize || s.run != nil && s.run.varies(k.span)) {
		if n := integer(at.get()); r.clamp(n) != n {
			at.set(r.clamp(n))
		}
	}
}

func (k *intKind) lean(at place, how *leaner, s *scope) {
	how.set(at, func(l leaning) Value {
		switch r, err := k.resolve(s); {
		case err != nil || r.least > r.most:
			return nil
		case l == leanLowest:
			return r.least
		case l == leanHighest:
			return r.most
		default:
			return r.least + int64(r.interval().width()/2)
		}
	})
}

func (k *intKind) fits(t value.Type) error {
	if t.Base == value.Int && (k.low.constant < math.MinInt32 || k.high.constant > math.MaxInt32) {
		return fmt.Errorf("%s does not fit in 32 bits; use long", k.span)
	}
	if k.String() == "0..1" {
		return fitsOneOf(t, value.Int, value.Long, value.Bool)
	}
	return fitsOneOf(t, value.Int, value.Long)
}
