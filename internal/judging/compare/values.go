package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/course/value"
)

// doubleTolerance applies to doubles when the rules give none, because two
// right programs seldom round alike.
const doubleTolerance = 1e-9

// Values compares what a function returned with what it should have, and
// returns nil if they match. Unordered ignores the order of the outermost array.
func Values(expected, actual value.Value, rules Rules) *Difference {
	if !rules.Numbers && rules.Mode != Exact {
		rules.Absolute, rules.Relative = doubleTolerance, doubleTolerance
	}
	if rules.Mode == Unordered {
		expected, actual = rules.sorted(expected), rules.sorted(actual)
	}
	path, want, got, differ := rules.values(expected, actual)
	if !differ {
		return nil
	}
	d := &Difference{Message: message.New("returned_another_value")}
	if path != "" && rules.Mode != Unordered {
		d.Message, d.place = message.New("result_differs_at", path), path
	}
	d.Expected, d.Actual = excerpts(value.Append(nil, want), value.Append(nil, got))
	return d
}

func (r Rules) values(expected, actual value.Value) (path string, want, got value.Value, differ bool) {
	switch a := expected.(type) {
	case []value.Value:
		b, ok := actual.([]value.Value)
		if !ok || len(a) != len(b) {
			return "", expected, actual, true
		}
		for i := range a {
			if path, want, got, differ = r.values(a[i], b[i]); differ {
				return fmt.Sprintf("[%d]%s", i, path), want, got, true
			}
		}
	case value.Fields:
		if b, ok := actual.(value.Fields); ok {
			return r.values([]value.Value(a), []value.Value(b))
		}
		differ = true
	case value.Entries:
		// The path ends here, since a key may be secret.
		b, ok := actual.(value.Entries)
		_, _, _, differ = r.values(r.sorted(a.Pairs()), r.sorted(b.Pairs()))
		differ = differ || !ok
	case float64:
		b, ok := actual.(float64)
		differ = !ok || !r.near(a, b)
	case string:
		b, ok := actual.(string)
		differ = !ok || !Rules{IgnoreCase: r.IgnoreCase}.same([]byte(a), []byte(b))
	default:
		differ = expected != actual
	}
	return "", expected, actual, differ
}

func (r Rules) sorted(v value.Value) value.Value {
	array, ok := v.([]value.Value)
	if !ok {
		return v
	}
	return slices.SortedFunc(slices.Values(array), r.order)
}

// order compares two values of one type.
func (r Rules) order(a, b value.Value) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return -1
	case b == nil:
		return 1
	}
	switch a := a.(type) {
	case []value.Value, value.Fields, value.Entries:
		return slices.CompareFunc(value.Items(a), value.Items(b), r.order)
	case int64:
		return orderAs(a, b)
	case float64:
		return orderAs(a, b)
	}
	x, y := value.Append(nil, a), value.Append(nil, b)
	if r.IgnoreCase {
		x, y = lower(x), lower(y)
	}
	return strings.Compare(string(x), string(y))
}

func orderAs[T cmp.Ordered](a T, b value.Value) int {
	other, _ := b.(T)
	return cmp.Compare(a, other)
}
