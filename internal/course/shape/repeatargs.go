package shape

import (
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
	fieldType := value.Type{Base: t.Base, Depth: t.Depth - k.depth()}
	return mapEach(v, func(round Value) Value { return k.toRound(record(round), fieldType) })
}

func (k *repeatKind) fromArgument(v Value) (Value, error) {
	if k.binary != nil {
		return k.binary.fromLevels(v)
	}
	return mapItems(v, k.fromRound)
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

// depth is how many levels of arrays lie around a repeat's fields.
func (k *repeatKind) depth() int { return min(len(k.each.fields), 2) }

func (k *repeatKind) fromRound(v Value) (Value, error) {
	parts := []Value{v}
	if k.depth() > 1 {
		parts = items(v)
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

func (k *repeatKind) toRound(round Input, fieldType value.Type) Value {
	var parts []Value
	for _, f := range k.each.fields {
		parts = append(parts, f.kind.toArgument(round[f.name], fieldType))
	}
	if k.depth() == 1 {
		return parts[0]
	}
	return parts
}
