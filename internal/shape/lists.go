package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/document"
	"gavel/internal/text"
	"gavel/internal/value"
)

// order is the order that a list must be in.
type order string

const (
	unsorted   order = "false"
	ascending  order = "true"
	descending order = "descending"
)

// A listKind is values on one line. A permutation is a distinct list that fills its range.
type listKind struct {
	length   limits
	of       kind
	distinct bool
	sorted   order
	// isPermutation says that of's range follows from the length.
	isPermutation bool
}

func (d *declarer) declareList(n document.Node, path string) (kind, error) {
	k := &listKind{length: limits{path: "len(" + path + ")"}, sorted: unsorted}
	err := document.Fields{
		"list":     d.span(&k.length.span, 0, true),
		"of":       d.element(&k.of, path),
		"distinct": document.Bool(&k.distinct),
		"sorted":   document.Choice(&k.sorted, ascending, unsorted, descending, "ascending"),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	if k.sorted == "ascending" {
		k.sorted = ascending
	}
	return k, adoptElement(n, k.of)
}

// adoptElement checks that n has declared its elements, and marks a number as one.
func adoptElement(n document.Node, of kind) error {
	if of == nil {
		return n.Errorf("say what the elements are, like of: {int: 1..100}")
	}
	if number, ok := of.(*intKind); ok {
		number.isOuter = false
	}
	return nil
}

func (d *declarer) declarePermutation(n document.Node, path string) (kind, error) {
	var length formula
	base := 1
	fields := document.Fields{"permutation": d.size(&length), "base": document.Int(&base, 0, 1)}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	labels, err := labelKind(path, base, length)
	return &listKind{
		length:        limits{span: span{low: length, high: length}, path: "len(" + path + ")"},
		of:            labels,
		distinct:      true,
		sorted:        unsorted,
		isPermutation: true,
	}, err
}

// labelKind numbers count things from base.
func labelKind(path string, base int, count formula) (*intKind, error) {
	spelt := "1.." + count.text
	if base == 0 {
		spelt = "0.." + count.text + "-1"
	}
	r, err := parseSpan(spelt, 0)
	return &intKind{limits: limits{span: r, path: path}}, err
}

func (k *listKind) read(r *reader, s *scope) (Value, error) {
	if !k.length.single() {
		return r.tokens(-1, k.of, s)
	}
	count, err := k.length.low.count(s)
	if err != nil {
		return nil, err
	}
	return r.tokens(count, k.of, s)
}

func (k *listKind) write(out []byte, v Value) []byte { return writeTokens(out, v, k.of) }

func checkLength(list []Value, want formula, noun string, s *scope) error {
	count, err := want.count(s)
	if err == nil && count != len(list) {
		err = violation("has %s, not %s", text.Count(len(list), noun), want.show(int64(count)))
	}
	return err
}

func (k *listKind) checkLength(list []Value, s *scope) error {
	if k.length.single() {
		return checkLength(list, k.length.low, "element", s)
	}
	r, err := k.length.resolve(s)
	if err != nil {
		return err
	}
	if outside := r.admit(int64(len(list))); outside != "" {
		return violation("has a length of %d, %s", len(list), outside)
	}
	return nil
}

func (k *listKind) check(v Value, s *scope) error {
	list := items(v)
	if err := k.checkLength(list, s); err != nil {
		return err
	}
	check, err := checkerOf(k.of, s)
	if err != nil {
		return err
	}
	seen := map[Value]int{}
	for i, item := range list {
		if err := check(item); err != nil {
			return within(err, index(i), 0)
		}
		if k.distinct {
			if earlier, twice := seen[identity(item)]; twice {
				return within(violation("is %v, as is element %d; all must differ", item, earlier), index(i), 0)
			}
			seen[identity(item)] = i
		}
		if i > 0 && k.compare(list[i-1], item) > 0 {
			return within(violation("is %v, out of order after %v", item, list[i-1]), index(i), 0)
		}
	}
	return nil
}

func checkerOf(k kind, s *scope) (func(Value) error, error) {
	if single, ok := k.(scalar); ok {
		return single.checker(s)
	}
	return func(v Value) error { return k.check(v, s) }, nil
}

// identity makes a value fit to be a map's key.
func identity(v Value) Value {
	if list, ok := v.([]Value); ok {
		return string(value.Append(nil, list))
	}
	return v
}

func (k *listKind) compare(a, b Value) int {
	switch k.sorted {
	case ascending:
		return compareValues(a, b)
	case descending:
		return compareValues(b, a)
	default:
		return 0
	}
}

func compareValues(a, b Value) int {
	switch a := a.(type) {
	case int64:
		if b, ok := b.(int64); ok {
			return cmp.Compare(a, b)
		}
	case float64:
		if b, ok := b.(float64); ok {
			return cmp.Compare(a, b)
		}
	case string:
		if b, ok := b.(string); ok {
			return strings.Compare(a, b)
		}
	case []Value:
		return slices.CompareFunc(a, items(b), compareValues)
	}
	return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
