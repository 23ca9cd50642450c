package shape

import (
	"bytes"
	"strconv"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A scalar is a kind that is one token. Its bounds are worked out once for a whole list.
type scalar interface {
	kind
	// checker returns what checks values in a scope.
	checker(s *scope) (func(Value) error, error)
	// sampler returns what draws values in a scope.
	sampler(d *drawer, s *scope) (func() Value, error)
}

func checkOne(k scalar, v Value, s *scope) error {
	check, err := k.checker(s)
	if err != nil {
		return err
	}
	return check(v)
}

func drawOne(k scalar, d *drawer, s *scope) (Value, error) {
	sample, err := k.sampler(d, s)
	if err != nil {
		return nil, err
	}
	return sample(), nil
}

type intKind struct {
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
		n = nearestEven(n, interval{least: r.least, most: r.most})
	}
	return n, nil
}

func (k *intKind) sampler(d *drawer, s *scope) (func() Value, error) {
	choices, err := k.interval(d, s)
	return func() Value { return d.pick(choices) }, err
}
