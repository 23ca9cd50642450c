package shape

import (
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/value"
)

func (k *repeatKind) measure(v Value, report func(size formula, actual int)) {
	if k.length.single() {
		report(k.length.low, len(items(v)))
	}
}

func (k *repeatKind) toArgument(v Value, t value.Type) Value {
	if k.binary != nil {
		return k.binary.toLevels(items(v))
	}
	types := k.fieldTypes(t.Elem())
	return mapEach(v, func(round Value) Value { return k.toRound(record(round), types) })
}

func (k *repeatKind) fromArgument(v Value) (Value, error) {
	if k.binary != nil {
		return k.binary.fromLevels(v)
	}
	return mapItems(v, k.fromRound)
}

func (k *repeatKind) fits(t value.Type) error {
	if k.binary != nil && t.Is(value.TreeNode) {
		return fits(k.each.fields[0].kind, value.Type{Base: value.Int})
	}
	if k.binary != nil || t.Depth == 0 {
		return errOtherType
	}
	types := k.fieldTypes(t.Elem())
	if len(types) != len(k.each.fields) {
		return errOtherType
	}
	for i, f := range k.each.fields {
		if err := fits(f.kind, types[i]); err != nil {
			return err
		}
	}
	return nil
}

// fieldTypes lists the types that a round's type has for its fields.
func (k *repeatKind) fieldTypes(round value.Type) []value.Type {
	switch {
	case k.depth() == 1:
		return []value.Type{round}
	case round.Depth > 0:
		return slices.Repeat([]value.Type{round.Elem()}, len(k.each.fields))
	case round.Base == value.Tuple:
		return round.Of
	}
	return nil
}

// depth is how many levels of arrays lie around a repeat's fields.
func (k *repeatKind) depth() int { return min(len(k.each.fields), 2) }

func (k *repeatKind) fromRound(v Value) (Value, error) {
	parts := []Value{v}
	if k.depth() > 1 {
		parts = value.Items(v)
	}
	if len(parts) != len(k.each.fields) {
		return nil, violation("has %s, not %d", text.Count(len(parts), "value"), len(k.each.fields))
	}
	round := Input{}
	for i, f := range k.each.fields {
		var err error
		if round[f.name], err = f.kind.fromArgument(parts[i]); err != nil {
			return nil, err
		}
	}
	return round, nil
}

func (k *repeatKind) toRound(round Input, types []value.Type) Value {
	var parts []Value
	for i, f := range k.each.fields {
		parts = append(parts, f.kind.toArgument(round[f.name], types[i]))
	}
	if k.depth() == 1 {
		return parts[0]
	}
	return parts
}
