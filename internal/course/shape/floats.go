package shape

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

const (
	// exactUnits is how many of its last decimal a double can count, and still be printed as it was read.
	exactUnits = 2e15
	// fullPrecision is the number of decimals from which a double cannot tell whether a number has more.
	fullPrecision = 15
)

// A floatKind is drawn as a whole number of some decimal, so that every machine draws alike.
// Its limits count in that decimal: the last one that is written, or the last that a double holds in its range.
type floatKind struct {
	scalarDefaults
	limits
	// written is the number of decimals in a drawn input.
	written int
	// isCapped says that no input may have more.
	isCapped bool
	// stated holds the bounds as they were typed, where the limits had to round them.
	stated *floatSpan
}

type floatSpan struct{ least, most float64 }

func (d *declarer) declareFloat(n document.Node, path string) (kind, error) {
	k := &floatKind{limits: limits{path: path}, written: 6}
	var bounds document.Node
	err := document.Fields{
		"float": document.Keep(&bounds),
		"decimals": func(n document.Node) error {
			err := document.Int(&k.written, 0, 100)(n)
			k.isCapped = k.written < fullPrecision
			return err
		},
	}.Read(n)
	if err != nil {
		return nil, err
	}
	typed, err := bounds.Text()
	if err != nil {
		return nil, err
	}
	k.decimals = d.precision(typed, k.written)
	if k.decimals < k.written && k.roundBounds(typed) {
		return k, nil
	}
	return k, d.span(&k.span, k.decimals, false)(bounds)
}

// precision is the most decimals, up to those written, that a double holds throughout a range.
func (d *declarer) precision(typed string, written int) int {
	largest := d.magnitude(typed)
	decimals := min(written, fullPrecision)
	for decimals > 0 && largest*math.Pow10(decimals) > exactUnits {
		decimals--
	}
	return decimals
}

// magnitude estimates how far from zero a range reaches, with each name at the end of its own range.
func (d *declarer) magnitude(typed string) float64 {
	largest := 0.0
	for end := range strings.SplitSeq(typed, "..") {
		if literal, ok := parseLiteral(strings.TrimSpace(end)); ok {
			number, _ := literal.Float64()
			largest = max(largest, math.Abs(number))
			continue
		}
		f, err := parseFormula(end, 0)
		if err != nil {
			continue
		}
		trial := f.trialScope(1)
		for _, name := range f.names {
			if number := d.findInt(name); number != nil {
				trial.names[name] = int64(min(d.magnitude(number.String()), math.MaxInt64/2))
			}
		}
		n, _ := f.eval(trial)
		largest = max(largest, math.Abs(float64(n)))
	}
	return largest
}

// roundBounds takes two plain numbers for the bounds, rounded inwards. It reports whether they are such.
func (k *floatKind) roundBounds(typed string) bool {
	lowText, highText, _ := strings.Cut(strings.ReplaceAll(typed, " ", ""), "..")
	low, lowOK := parseLiteral(lowText)
	high, highOK := parseLiteral(highText)
	if !lowOK || !highOK {
		return false
	}
	stated := &floatSpan{}
	stated.least, _ = low.Float64()
	stated.most, _ = high.Float64()
	least := math.Ceil(stated.least * math.Pow10(k.decimals))
	most := math.Floor(stated.most * math.Pow10(k.decimals))
	if least > most || max(-least, most) > 9e18 {
		return false
	}
	k.low = formula{text: lowText, constant: int64(least)}
	k.high = formula{text: highText, constant: int64(most)}
	k.stated = stated
	return true
}

func (*floatKind) read(r *reader, _ *scope) (Value, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	// ParseFloat alone would take inf, nan and hexadecimal too.
	number, err := strconv.ParseFloat(string(token), 64)
	if err != nil || len(bytes.Trim(token, "0123456789.eE+-")) > 0 {
		return nil, r.fail("is %q, which is not a number", text.Clip(string(token), 30))
	}
	return number, nil
}

// write gives a number all the digits that it needs, and then zeros up to the written decimals.
func (k *floatKind) write(out []byte, v Value) []byte {
	number, _ := v.(float64)
	if k.decimals == k.written && k.fromUnits(k.toUnits(number)) == number {
		return strconv.AppendFloat(out, number, 'f', k.written, 64)
	}
	start := len(out)
	out = strconv.AppendFloat(out, number, 'f', -1, 64)
	_, fraction, hasPoint := bytes.Cut(out[start:], []byte{'.'})
	if !hasPoint && k.written > 0 {
		out = append(out, '.')
	}
	for range k.written - len(fraction) {
		out = append(out, '0')
	}
	return out
}

func (k *floatKind) check(v Value, s *scope) error { return checkOne(k, v, s) }

func (k *floatKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.resolve(s)
	return func(v Value) error {
		number, _ := v.(float64)
		units := k.toUnits(number)
		if outside := r.admit(k.awayFromRange(number, units, &r)); outside != "" {
			return violation("is %v, %s", number, outside)
		}
		if k.isCapped && k.decimals == k.written && k.fromUnits(units) != number {
			return violation("is %v, which has more than %d decimals", number, k.written)
		}
		return nil
	}, err
}

// awayFromRange corrects the units of a number that rounding has moved across a bound.
func (k *floatKind) awayFromRange(number float64, units int64, r *resolved) int64 {
	if k.stated != nil && k.stated.least <= number && number <= k.stated.most {
		return max(k.low.constant, min(k.high.constant, units))
	}
	switch {
	case number < k.fromUnits(r.least):
		return min(units, r.least-1)
	case number > k.fromUnits(r.most):
		return max(units, r.most+1)
	}
	return units
}

func (k *floatKind) toUnits(number float64) int64 {
	return int64(max(-9.1e18, min(9.1e18, math.Round(number*math.Pow10(k.decimals)))))
}

func (k *floatKind) fromUnits(units int64) float64 { return float64(units) / math.Pow10(k.decimals) }

func (k *floatKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *floatKind) sampler(d *drawer, s *scope) (func() Value, error) {
	// Small inputs keep near zero, but a few millionths are not what people mean by small numbers.
	if d.ValueWidth > 0 {
		wider := *d
		wider.ValueWidth = min(d.ValueWidth, 1000) * uint64(pow10(k.decimals))
		d = &wider
	}
	r, err := k.resolve(s)
	if err != nil {
		return nil, err
	}
	choices, err := d.interval(r, roleValue)
	choices.decimals = k.decimals
	return func() Value { return k.fromUnits(d.pick(choices)) }, err
}

func (k *floatKind) simpler(v Value, in *scope) []Value {
	r, err := k.resolve(in)
	if err != nil {
		return nil
	}
	simplest := k.fromUnits(r.clamp(0))
	if v == simplest {
		return nil
	}
	values := []Value{simplest}
	number, _ := v.(float64)
	for decimals := range min(k.decimals, 3) {
		shorter := math.Trunc(number*math.Pow10(decimals)) / math.Pow10(decimals)
		if math.Abs(shorter) < math.Abs(number) {
			values = append(values, shorter)
		}
	}
	return values
}

func (k *floatKind) traits() traits { return traits{values: &k.limits, leanings: numberLeanings} }

func (k *floatKind) lean(at place, how *leaner, s *scope) { how.draw(at, k, s) }

func (*floatKind) fits(t value.Type) error { return fitsOneOf(t, value.Double) }
