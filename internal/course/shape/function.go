package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gavel/internal/course/value"
)

// For a function, each parameter's value is JSON of its type. A grid is an array
// of arrays or of strings, and a round of a repeat is its one value or an array
// of its values. Names that are not parameters are sizes, which reading infers.

func fieldNamed(fields []*field, name string) *field {
	if i := slices.IndexFunc(fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// fitParams checks some fields against a signature. They may also hold the size of calls, which may be nil.
func fitParams(function *value.Signature, fields []*field, calls *field) error {
	var used []string
	use := func(size formula, _ int) {
		if len(size.names) == 1 {
			used = append(used, size.names[0])
		}
	}
	for _, param := range function.Params {
		f := fieldNamed(fields, param.Name)
		if f == nil {
			return fmt.Errorf("the parameter %s is not described; add an entry for it", param.Name)
		}
		if err := fits(f.kind, param.Type); err != nil {
			return fmt.Errorf("%s cannot be passed as %s: %w", f.name, param.Type, err)
		}
		used = append(used, f.name)
		measure(f.kind, nil, use)
	}
	if calls != nil {
		measure(calls.kind, nil, use)
	}
	for _, f := range fields {
		if !slices.Contains(used, f.name) {
			return fmt.Errorf("%s is neither a parameter of %s nor the size of one; remove it",
				f.name, cmp.Or(function.Name, "a class"))
		}
	}
	return nil
}

var errOtherType = errors.New("change the type or the description")

func fits(k kind, t value.Type) error {
	if _, isRepeat := k.(*repeatKind); !isRepeat && t == (value.Type{Base: value.TreeNode}) {
		return errors.New("describe it like {binary_tree: 0..100, of: {int: 1..9}}")
	}
	ok := false
	switch k := k.(type) {
	case *intKind:
		if t.Base == value.Int && (k.low.constant < math.MinInt32 || k.high.constant > math.MaxInt32) {
			return fmt.Errorf("%s does not fit in 32 bits; use long", k.span)
		}
		isFlag := t.Base == value.Bool && k.String() == "0..1"
		ok = t.Depth == 0 && (t.Base == value.Int || t.Base == value.Long || isFlag)
	case *floatKind:
		ok = t == value.Type{Base: value.Double}
	case *stringKind, *patternKind:
		ok = t == value.Type{Base: value.String}
	case *symbolKind:
		if k.commands != nil {
			return errors.New("a command has values of different shapes, which no type holds; use choice")
		}
		asNumber := k.allDigits() && t.Base != value.Double
		ok = t.Depth == 0 && (t.Base == value.String || asNumber)
	case *listKind:
		if t == (value.Type{Base: value.ListNode}) {
			return fits(k.of, value.Type{Base: value.Int})
		}
		return fitsElement(k.of, t, 1)
	case *tableKind:
		if k.layers != nil {
			t.Depth--
		}
		if k.cells != nil && t == (value.Type{Base: value.String, Depth: 1}) {
			return nil
		}
		return fitsElement(k.of, t, 2)
	case *graphKind:
		for _, weight := range k.weights {
			if err := fitsElement(weight, t, 2); err != nil {
				return err
			}
		}
		return fitsElement(k.node, t, 2)
	case *repeatKind:
		return k.fits(t)
	}
	if !ok {
		return errOtherType
	}
	return nil
}

func (k *repeatKind) fits(t value.Type) error {
	if k.binary != nil && t == (value.Type{Base: value.TreeNode}) {
		return fits(k.each.fields[0].kind, value.Type{Base: value.Int})
	}
	if k.binary != nil {
		return errOtherType
	}
	for _, f := range k.each.fields {
		if err := fitsElement(f.kind, t, k.depth()); err != nil {
			return err
		}
	}
	return nil
}

func fitsElement(k kind, t value.Type, depth int) error {
	t.Depth -= depth
	if t.Depth < 0 {
		return errOtherType
	}
	return fits(k, t)
}

// depth is how many levels of arrays lie around a repeat's fields.
func (k *repeatKind) depth() int { return min(len(k.each.fields), 2) }

// measure reports each size of a kind, with how large it is in v.
func measure(k kind, v Value, report func(size formula, actual int)) {
	switch k := k.(type) {
	case *stringKind:
		word, ok := v.(string)
		if k.length.single() && (ok || v == nil) {
			report(k.length.low, len([]rune(word)))
		}
	case *listKind:
		if k.length.single() {
			report(k.length.low, len(items(v)))
		}
		measure(k.of, firstItem(v), report)
	case *tableKind:
		k.measure(v, report)
	case *graphKind:
		report(k.edges, len(items(v)))
		highest := int64(k.base)
		for _, edge := range items(v) {
			for _, node := range items(edge)[:min(2, len(items(edge)))] {
				highest = max(highest, integer(node))
			}
		}
		report(k.nodes, int(highest)-k.base+1)
	case *repeatKind:
		if k.length.single() {
			report(k.length.low, len(items(v)))
		}
	}
}

func (k *tableKind) measure(v Value, report func(size formula, actual int)) {
	if k.layers != nil {
		report(*k.layers, len(items(v)))
		v = firstItem(v)
	}
	report(k.rows, len(items(v)))
	report(k.columns, len(items(firstItem(v))))
}

// firstItem is nil for an empty list.
func firstItem(v Value) Value {
	if len(items(v)) == 0 {
		return nil
	}
	return items(v)[0]
}
