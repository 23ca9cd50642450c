package shape

import (
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A map is held as a list of pairs whose keys differ. So whatever draws, shrinks or changes a list does the same for one.

func (d *declarer) declareMap(n document.Node, path string) (kind, error) {
	k := &listKind{length: limits{path: "len(" + path + ")"}, sorted: ascending}
	var keys, values document.Node
	err := document.Fields{
		"map":    d.span(&k.length.span, 0, true),
		"keys":   document.Keep(&keys),
		"values": document.Keep(&values),
	}.Read(n)
	switch {
	case err != nil:
		return nil, err
	case d.function == nil:
		return nil, n.Errorf("map describes a function's argument; for a program's input, use repeat with distinct")
	case !keys.Present() || !values.Present():
		return nil, n.Errorf("say what the map holds, like keys: {string: 1..3}, values: {int: 0..9}")
	}
	key, err := d.element(n, keys, path+".keys")
	if err != nil {
		return nil, err
	}
	held, err := d.element(n, values, path+".values")
	if err != nil {
		return nil, err
	}
	k.of = &tupleKind{parts: []kind{key, held}}
	k.keys = &listKind{of: key, distinct: true, sorted: unsorted}
	d.limitCounter(k)
	return k, nil
}

func (k *listKind) drawEntries(d *drawer, s *scope, count int) ([]Value, error) {
	keys, err := k.keys.drawElements(d, s, count)
	if err != nil {
		return nil, err
	}
	entry, _ := k.of.(*tupleKind)
	entries, err := drawArranged(entry.parts[1], d, s, count)
	for i, held := range entries {
		entries[i] = []Value{keys[i], held}
	}
	return entries, err
}

func (k *listKind) toEntries(v Value, t value.Type) value.Entries {
	entries := make(value.Entries, len(items(v)))
	for i, item := range items(v) {
		pair := value.Items(k.of.toArgument(item, t.Entry()))
		entries[i] = value.Entry{Key: pair[0], Value: pair[1]}
	}
	entries.Sort()
	return entries
}
