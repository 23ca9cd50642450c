package shape

import (
	"math"
	"strconv"

	"gavel/internal/document"
	"gavel/internal/text"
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
	var plain [20]byte
	if err != nil || string(strconv.AppendInt(plain[:0], n, 10)) != string(token) {
		return nil, r.fail("is %q, which is not a plain whole number", text.Clip(string(token), 30))
	}
	return n, nil
}

func (*intKind) write(out []byte, v Value) []byte { return strconv.AppendInt(out, integer(v), 10) }

func (k *intKind) check(v Value, s *scope) error { return checkOne(k, v, s) }

func (k *intKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.resolve(s)
	return func(v Value) error {
		if outside := r.admit(integer(v)); outside != "" {
			return violation("is %d, %s", v, outside)
		}
		return nil
	}, err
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
	return d.interval(r, k.role())
}

func (k *intKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *intKind) sampler(d *drawer, s *scope) (func() Value, error) {
	choices, err := k.interval(d, s)
	return func() Value { return d.pick(choices) }, err
}

// A floatKind is drawn as a whole number of its last decimal, so that every machine draws alike.
type floatKind struct{ limits }

func (d *declarer) declareFloat(n document.Node, path string) (kind, error) {
	k := &floatKind{limits: limits{path: path, decimals: 6}}
	var bounds document.Node
	fields := document.Fields{"float": document.Keep(&bounds), "decimals": document.Int(&k.decimals, 0, 15)}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if err := d.span(&k.span, k.decimals, false)(bounds); err != nil {
		return nil, err
	}
	const exact = 2e15
	if k.low.constant < -exact || k.high.constant > exact {
		return nil, bounds.Errorf("a double cannot hold %s with %d decimals; lower decimals:", k.span, k.decimals)
	}
	return k, nil
}

func (*floatKind) read(r *reader, _ *scope) (Value, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	if _, ok := parseLiteral(string(token)); !ok {
		return nil, r.fail("is %q, which is not a number", text.Clip(string(token), 30))
	}
	number, _ := strconv.ParseFloat(string(token), 64)
	return number, nil
}

func (k *floatKind) write(out []byte, v Value) []byte {
	number, _ := v.(float64)
	return strconv.AppendFloat(out, number, 'f', k.decimals, 64)
}

func (k *floatKind) check(v Value, s *scope) error { return checkOne(k, v, s) }

func (k *floatKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.resolve(s)
	return func(v Value) error {
		number, _ := v.(float64)
		units := int64(max(-9e18, min(9e18, math.Round(number*math.Pow10(k.decimals)))))
		if outside := r.admit(units); outside != "" {
			return violation("is %v, %s", number, outside)
		}
		if k.fromUnits(units) != number {
			return violation("is %v, which has more than %d decimals", number, k.decimals)
		}
		return nil
	}, err
}

func (k *floatKind) fromUnits(units int64) float64 { return float64(units) / math.Pow10(k.decimals) }

func (k *floatKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *floatKind) sampler(d *drawer, s *scope) (func() Value, error) {
	choices, err := d.intervalIn(&k.limits, s, roleValue)
	return func() Value { return k.fromUnits(d.pick(choices)) }, err
}
