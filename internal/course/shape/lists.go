package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// order is the order that a list must be in.
type order string

const (
	unsorted   order = "false"
	ascending  order = "true"
	descending order = "descending"
)

// A listKind is values on one line, or one to a line. A permutation is a distinct list that fills its range.
type listKind struct {
	sequence
	length   limits
	of       kind
	distinct bool
	sorted   order
	lines    bool
	// until, if not "", is the token that follows the last element.
	until string
	// tokensAfter is how many tokens follow a list of varying length on its line.
	tokensAfter int
	// isPermutation says that of's range follows from the length.
	isPermutation bool
	// isPositional says that of's range depends on the position, or on the element before.
	isPositional bool
	// parents is nil unless the list is a tree's.
	parents *parentTree
	// keys is nil unless the list is a map's entries. It is the list of their keys alone.
	keys *listKind
	// isMaybe says that the list is a value that may be absent, and so has one element or none.
	isMaybe bool
}

func (d *declarer) declareList(n document.Node, path string) (kind, error) {
	k := &listKind{length: limits{path: "len(" + path + ")"}, sorted: unsorted}
	var of, index document.Node
	err := document.Fields{
		"list":     d.span(&k.length.span, 0, true),
		"of":       document.Keep(&of),
		"index":    document.Keep(&index),
		"distinct": document.Bool(&k.distinct),
		"sorted":   document.Choice(&k.sorted, ascending, unsorted, descending, "ascending"),
		"lines":    document.Bool(&k.lines),
		"until":    document.Text(&k.until),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	if k.sorted == "ascending" {
		k.sorted = ascending
	}
	k.elementName = path[strings.LastIndex(path, ".")+1:]
	inner, err := d.enter(&k.sequence, index)
	if err != nil {
		return nil, err
	}
	if k.of, err = inner.element(n, of, path); err != nil {
		return nil, err
	}
	d.leave(&k.sequence)
	if r := k.of.traits().values; r != nil && k.varies(r.span) {
		k.isPositional = true
		markDrift([]*field{{name: k.elementName, kind: k.of}})
	}
	d.limitCounter(k)
	return k, k.checkOptions(n)
}

// limitCounter keeps the number that is a list's length, if there is one, within the list's capacity.
func (d *declarer) limitCounter(k *listKind) {
	if counter := d.findInt(k.length.low.bare()); counter != nil && k.length.single() {
		counter.capacities = append(counter.capacities, k.capacity)
	}
}

func (k *listKind) checkOptions(n document.Node) error {
	switch {
	case k.lines && (k.until != "" || !k.length.single()):
		return n.Errorf(
			"a list with lines: true needs a set length; for lines up to a terminator, use repeat with until")
	case k.until != "" && len(strings.Fields(k.until)) != 1:
		return n.Errorf("a list's until is the one token that ends it, like until: 0")
	case k.isPositional && (k.distinct || k.sorted != unsorted):
		return n.Errorf(
			"these elements' bounds depend on their positions, so the list cannot also be distinct or sorted; " +
				"say the order with previous(), or use repeat with distinct")
	}
	return nil
}

// takesRest reports a list whose length only the end of its line tells.
func (k *listKind) takesRest() bool { return !k.length.single() && k.until == "" }

func (d *declarer) declarePermutation(n document.Node, path string) (kind, error) {
	var length formula
	base := 1
	var lines bool
	fields := document.Fields{
		"permutation": d.size(&length),
		"base":        document.Int(&base, 0, 1),
		"lines":       document.Bool(&lines),
	}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	labels, err := labelKind(path, base, length)
	return &listKind{
		length:        limits{span: span{low: length, high: length}, path: "len(" + path + ")"},
		of:            labels,
		distinct:      true,
		sorted:        unsorted,
		lines:         lines,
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
	if k.until != "" {
		return k.readUntil(r, s)
	}
	if k.takesRest() {
		count, _ := r.tokensLeft("")
		return r.tokens(max(0, count-k.tokensAfter), k.of, s)
	}
	count, err := k.length.low.count(s)
	if err != nil {
		return nil, err
	}
	if k.lines {
		return r.rows(count, func() (Value, error) { return k.of.read(r, s) })
	}
	return r.tokens(count, k.of, s)
}

func (k *listKind) readUntil(r *reader, s *scope) (Value, error) {
	count, found := r.tokensLeft(k.until)
	if !found {
		return nil, r.fail("lacks the %s that ends it", k.until)
	}
	list, err := r.tokens(count, k.of, s)
	if err == nil {
		_, err = r.token()
	}
	return list, err
}

func (k *listKind) write(out []byte, v Value) []byte {
	if k.lines {
		for _, item := range items(v) {
			out = append(k.of.write(out, item), '\n')
		}
		return out
	}
	out = writeTokens(out, v, k.of)
	if k.until != "" && len(items(v)) > 0 {
		out = append(out, ' ')
	}
	return append(out, k.until...)
}

// elementScope is the scope in which the bounds of element i are worked out.
func (k *listKind) elementScope(list []Value, i int, s *scope) *scope {
	if !k.isPositional {
		return s
	}
	return k.over(list, s).scopeAt(i)
}

// atElement places a violation at one of the list's elements.
func (k *listKind) atElement(err error, i int) error {
	if k.lines {
		return within(err, index(i), i)
	}
	return within(err, index(i), 0)
}

func (k *listKind) check(v Value, s *scope) error {
	list := items(v)
	if err := k.length.checkCount(len(list), "element", s); err != nil {
		return err
	}
	if i, err := k.checkElements(list, s); err != nil {
		return k.atElement(err, i)
	}
	if i, err := k.checkTogether(list); err != nil {
		return k.atElement(err, i)
	}
	return nil
}

// checkElements finds the first element that is wrong by itself.
func (k *listKind) checkElements(list []Value, s *scope) (int, error) {
	if k.isPositional {
		for i, at := range k.over(list, s).scopes() {
			if err := k.of.check(list[i], at); err != nil {
				return i, err
			}
		}
		return 0, nil
	}
	check, err := checkerOf(k.of, s)
	if err != nil {
		return 0, err
	}
	for i, item := range list {
		if err := check(item); err != nil {
			return i, err
		}
	}
	return 0, nil
}

// checkTogether finds the first element that is wrong beside the others.
func (k *listKind) checkTogether(list []Value) (int, error) {
	if k.parents != nil {
		return k.parents.check(list)
	}
	if k.keys != nil {
		return k.keys.checkTogether(items(mapEach(list, firstItem)))
	}
	if k.distinct {
		if i, earlier := k.firstRepeat(list); i >= 0 {
			return i, violation("is %v, as is element %d; all must differ", list[i], earlier)
		}
	}
	var spelt []byte
	for i, item := range list {
		if i > 0 && k.compare(list[i-1], item) > 0 {
			return i, violation("is %v, out of order after %v", item, list[i-1])
		}
		if k.until == "" {
			continue
		}
		if spelt = k.of.write(spelt[:0], item); string(spelt) == k.until {
			return i, violation("is %v, which ends the list; leave it out of the elements' range", item)
		}
	}
	return 0, nil
}

// firstRepeat finds the first element that is the same as an earlier one. It gives -1 if there is none.
func (k *listKind) firstRepeat(list []Value) (position, earlier int) {
	if _, isNumber := k.of.(*intKind); isNumber {
		return firstRepeated(len(list), func(i int) uint64 { return uint64(integer(list[i])) })
	}
	seen := make(map[Value]int, len(list))
	for i, item := range list {
		if earlier, twice := seen[identity(item)]; twice {
			return i, earlier
		}
		seen[identity(item)] = i
	}
	return -1, 0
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

// renumber makes a list a permutation again, in the same order.
func (k *listKind) renumber(list []Value) Value {
	sorted := slices.SortedFunc(slices.Values(list), compareValues)
	for i, item := range list {
		rank, _ := slices.BinarySearchFunc(sorted, item, compareValues)
		list[i] = k.of.traits().values.low.constant + int64(rank)
	}
	return list
}

func (k *listKind) traits() traits {
	t := sequenceOf(k.of)
	t.length = &k.length
	t.takesLines, t.endsLine = k.lines, k.lines || k.takesRest()
	t.isAlwaysValid = k.until == "" && k.of.traits().isAlwaysValid
	if k.isPermutation || k.parents != nil {
		t.values = nil // They follow from the length.
	}
	return t
}

func (*listKind) count(v Value, counts map[string]int64) { counts["value"] += int64(lengthOf(v)) }

func (k *listKind) cut(v Value, c cut, s *scope) Value {
	if k.isPermutation && c.shortens(k.length.low) {
		return k.renumber(items(c.apply(v)))
	}
	if k.parents != nil && c.shortens(k.parents.nodes) {
		return k.parents.cut(items(v), c)
	}
	for i, item := range items(v) {
		items(v)[i] = k.of.cut(item, c, s)
	}
	return c.along(k.length.low, v)
}

func (k *listKind) repair(at place, s *scope) {
	shorten(at, k.length, s)
	k.eachPart(at.get(), s, repairPart)
}

func (k *listKind) eachPart(v Value, s *scope, visit partVisitor) {
	for i := range items(v) {
		visit(place{list: items(v), index: i}, k.of, k.elementScope(items(v), i, s))
	}
}

func (k *listKind) randomPart(at place, s *scope, r *random) (place, kind, *scope) {
	if k.isPermutation {
		return at, k, s
	}
	element := at.pick(r)
	return randomPart(element, k.of, k.elementScope(element.list, element.index, s), r)
}

func (k *listKind) fits(t value.Type) error {
	switch {
	case t.Is(value.Map) != (k.keys != nil) || t.Is(value.Maybe) != k.isMaybe:
		return errOtherType
	case k.keys != nil:
		return k.of.fits(t.Entry())
	case k.isMaybe:
		return fits(k.of, t.Of[0])
	case t.Is(value.ListNode):
		return fits(k.of, value.Type{Base: value.Int})
	}
	return fitsElement(k.of, t, 1)
}

func (k *listKind) measure(v Value, report func(size formula, actual int)) {
	if k.length.single() {
		report(k.length.low, len(items(v)))
	}
	k.of.measure(firstItem(v), report)
}

func (k *listKind) toArgument(v Value, t value.Type) Value {
	switch {
	case k.keys != nil:
		return k.toEntries(v, t)
	case k.isMaybe && lengthOf(v) == 0:
		return nil
	case k.isMaybe:
		return k.of.toArgument(firstItem(v), t.Of[0])
	}
	return mapEach(v, func(item Value) Value { return k.of.toArgument(item, t.Elem()) })
}

func (k *listKind) fromArgument(v Value) (Value, error) {
	if k.isMaybe && v != nil {
		v = []Value{v}
	}
	return mapItems(value.Items(v), k.of.fromArgument)
}
