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
		"list": d.span(&k.length.span, 0, true), "of": d.element(&k.of, path), "distinct": document.Bool(&k.distinct),
		"sorted": document.Choice(&k.sorted, ascending, unsorted, descending, "ascending"),
	}.Read(n)
	if k.sorted == "ascending" {
		k.sorted = ascending
	}
	return k, cmp.Or(err, needsElement(n, k.of))
}

func needsElement(n document.Node, of kind) error {
	if number, ok := of.(*intKind); ok {
		number.isOuter = false
	}
	if of == nil {
		return n.Errorf("say what the elements are, like of: {int: 1..100}")
	}
	return nil
}

func (d *declarer) declarePermutation(n document.Node, path string) (kind, error) {
	var length formula
	base := 1
	if err := (document.Fields{"permutation": d.size(&length), "base": document.Int(&base, 0, 1)}).Read(n); err != nil {
		return nil, err
	}
	labels, err := labelKind(path, base, length)
	return &listKind{
		length: limits{span: span{length, length}, path: "len(" + path + ")"},
		of:     labels, distinct: true, sorted: unsorted, isPermutation: true,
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

func (k *listKind) check(v Value, s *scope) error {
	list := items(v)
	if k.length.single() {
		if err := checkLength(list, k.length.low, "element", s); err != nil {
			return err
		}
	} else if r, err := k.length.resolve(s); err != nil {
		return err
	} else if outside := r.admit(int64(len(list))); outside != "" {
		return violation("has a length of %d, %s", len(list), outside)
	}
	check, err := checkerOf(k.of, s)
	if err != nil {
		return err
	}
	seen := map[Value]int{}
	for i, item := range list {
		err := check(item)
		if err == nil && k.distinct {
			if earlier, twice := seen[identity(item)]; twice {
				err = violation("is %v, as is element %d; all must differ", item, earlier)
			}
			seen[identity(item)] = i
		}
		if err == nil && i > 0 && k.compare(list[i-1], item) > 0 {
			err = violation("is %v, out of order after %v", item, list[i-1])
		}
		if err != nil {
			return within(err, index(i), 0)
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

func (k *listKind) draw(d *drawer, s *scope) (Value, error) {
	r, err := k.length.resolve(s)
	lengths, err := d.interval(r, roleSize, err)
	if err != nil {
		return nil, err
	}
	count := d.pick(lengths)
	if err := d.spend(count); err != nil {
		return nil, err
	}
	var list []Value
	if k.distinct {
		list, err = k.drawDistinct(d, s, int(count))
	} else {
		list, err = drawMany(k.of, d, s, int(count))
	}
	if k.distinct && d.has(Equal) {
		d = d.without(Equal)
	}
	arrange(d, list, compareValues)
	k.sort(list)
	return list, err
}

func (k *listKind) sort(list []Value) {
	if k.sorted != unsorted {
		slices.SortFunc(list, k.compare)
	}
}

func drawMany(of kind, d *drawer, s *scope, count int) (list []Value, err error) {
	list = make([]Value, count)
	single, ok := of.(scalar)
	if !ok {
		for i := 0; err == nil && i < count; i++ {
			list[i], err = of.draw(d, s)
		}
		return list, err
	}
	if count == 0 {
		return list, nil
	}
	sample, err := single.sampler(d, s)
	for i := 0; err == nil && i < count; i++ {
		list[i] = sample()
	}
	return list, err
}

func (k *listKind) drawDistinct(d *drawer, s *scope, count int) ([]Value, error) {
	list := make([]Value, 0, count)
	if number, ok := k.of.(*intKind); ok && count > 0 {
		r, err := number.resolve(s)
		within, err := d.intervalOf(r, roleValue, uint64(count), err)
		if err != nil {
			return nil, err
		}
		// A shuffle of the whole range, of which only the places that it touches are kept.
		moved := map[uint64]uint64{}
		at := func(i uint64) uint64 {
			if v, ok := moved[i]; ok {
				return v
			}
			return i
		}
		for i := range uint64(count) {
			j := i + d.random.upTo(within.width()-i)
			list, moved[j] = append(list, within.least+int64(at(j))), at(i)
		}
		return list, nil
	}
	seen := map[Value]bool{}
	for tries := 0; len(list) < count; tries++ {
		if tries == 2*count+10 {
			d = d.plain() // The extremes leave too few values.
		}
		if tries > 30*count+100 {
			return nil, violation("cannot have %d elements that all differ", count)
		}
		item, err := k.of.draw(d, s)
		if err != nil {
			return nil, err
		}
		if !seen[identity(item)] {
			seen[identity(item)], list = true, append(list, item)
		}
	}
	return list, nil
}
