package shape

import (
	"fmt"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A tupleKind is a set number of values, each of its own kind. Only a function takes one, so its text is JSON.
type tupleKind struct{ parts []kind }

func (d *declarer) declareTuple(n document.Node, path string) (kind, error) {
	var parts document.Node
	if err := (document.Fields{"tuple": document.Keep(&parts)}).Read(n); err != nil {
		return nil, err
	}
	if d.function == nil {
		return nil, n.Errorf("tuple describes a function's argument; for a program's input, put several names on a line")
	}
	declared, err := parts.Items()
	if err != nil || len(declared) < 2 {
		return nil, n.Errorf("list two kinds or more, like {tuple: [{string: 1..3}, {int: 0..9}]}")
	}
	k := &tupleKind{}
	for i, each := range declared {
		part, err := d.element(n, each, fmt.Sprint(path, ".", i))
		if err != nil {
			return nil, err
		}
		k.parts = append(k.parts, part)
	}
	return k, nil
}

func (*tupleKind) traits() traits { return traits{} }

func (*tupleKind) read(r *reader, _ *scope) (Value, error) {
	return nil, r.fail("is a tuple, which only a function's arguments can hold")
}

func (*tupleKind) write(out []byte, v Value) []byte { return value.Append(out, v) }

// convert makes a tuple of what a function gives for each place.
func (k *tupleKind) convert(each func(i int, part kind) (Value, error)) (Value, error) {
	fields := make([]Value, len(k.parts))
	for i, part := range k.parts {
		var err error
		if fields[i], err = each(i, part); err != nil {
			return nil, within(err, index(i), 0)
		}
	}
	return fields, nil
}

func (k *tupleKind) check(v Value, s *scope) error {
	for i, part := range k.parts {
		if err := part.check(items(v)[i], s); err != nil {
			return within(err, index(i), 0)
		}
	}
	return nil
}

func (k *tupleKind) draw(d *drawer, s *scope) (Value, error) {
	if err := d.spend(int64(len(k.parts))); err != nil {
		return nil, err
	}
	return k.convert(func(_ int, part kind) (Value, error) { return part.draw(d, s) })
}

func (k *tupleKind) count(v Value, counts map[string]int64) {
	for i, part := range k.parts {
		part.count(items(v)[i], counts)
	}
}

func (k *tupleKind) cut(v Value, c cut, s *scope) Value {
	for i, part := range k.parts {
		items(v)[i] = part.cut(items(v)[i], c, s)
	}
	return v
}

func (k *tupleKind) repair(at place, s *scope) { k.eachPart(at.get(), s, repairPart) }

func (k *tupleKind) eachPart(v Value, s *scope, visit partVisitor) {
	for i, part := range k.parts {
		visit(place{list: items(v), index: i}, part, s)
	}
}

func (k *tupleKind) randomPart(at place, s *scope, r *random) (place, kind, *scope) {
	field := at.pick(r)
	return randomPart(field, k.parts[field.index], s, r)
}

func (k *tupleKind) fits(t value.Type) error {
	if !t.Is(value.Tuple) || len(t.Of) != len(k.parts) {
		return errOtherType
	}
	for i, part := range k.parts {
		if err := fits(part, t.Of[i]); err != nil {
			return err
		}
	}
	return nil
}

func (k *tupleKind) measure(v Value, report func(size formula, actual int)) {
	for i, part := range k.parts {
		var field Value
		if v != nil {
			field = items(v)[i]
		}
		part.measure(field, report)
	}
}

func (k *tupleKind) toArgument(v Value, t value.Type) Value {
	fields := make(value.Fields, len(k.parts))
	for i, part := range k.parts {
		fields[i] = part.toArgument(items(v)[i], t.Of[i])
	}
	return fields
}

func (k *tupleKind) fromArgument(v Value) (Value, error) {
	return k.convert(func(i int, part kind) (Value, error) { return part.fromArgument(value.Items(v)[i]) })
}
