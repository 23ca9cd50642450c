package shape

import (
	"errors"
	"math"
	"sort"

	"gavel/internal/base/text"
	"gavel/internal/course/value"
)

func (s *Shape) readArguments(data []byte, top *scope) error {
	args, err := s.function.ParseArguments(data)
	if mistake, ok := errors.AsType[*value.LineError](err); ok {
		return &Violation{Line: mistake.Line, Cause: mistake.Cause.Error()}
	}
	lines, err := bind(s.block.fields, value.Call{Method: s.function, Args: args}, top.names)
	if err != nil {
		return err
	}
	for _, f := range s.block.fields {
		if err := within(f.kind.check(top.names[f.name], top), f.name, 0); err != nil {
			if v, ok := errors.AsType[*Violation](err); ok {
				v.Line = lines[f.name]
			}
			return err
		}
	}
	return nil
}

// bind gives a call's fields their values: the arguments, and the sizes that those imply.
// It says from which argument each comes, counted from 1.
func bind(fields []*field, call value.Call, names Input) (map[string]int, error) {
	origins := map[string]int{}
	for i, param := range call.Method.Params {
		var err error
		if names[param.Name], err = fromArgument(fieldNamed(fields, param.Name).kind, call.Args[i]); err != nil {
			return nil, atLine(within(err, param.Name, 0), i+1)
		}
		origins[param.Name] = i + 1
	}
	for i, param := range call.Method.Params {
		for _, size := range inferSizes(fieldNamed(fields, param.Name), fields, names) {
			origins[size] = i + 1
		}
	}
	return origins, nil
}

// inferSizes gives a value to each of some fields that has none, and that f's value tells as its size. It lists them.
func inferSizes(f *field, among []*field, names Input) []string {
	var inferred []string
	measure(f.kind, names[f.name], func(size formula, actual int) {
		if len(size.names) != 1 {
			return
		}
		if name := size.names[0]; names[name] == nil && fieldNamed(among, name) != nil {
			names[name] = solve(size, int64(actual))
			inferred = append(inferred, name)
		}
	})
	return inferred
}

// solve finds the least value of a size's one name at which it is as large as actual.
func solve(size formula, actual int64) int64 {
	return int64(sort.Search(math.MaxInt32, func(n int) bool {
		result, err := size.eval(&scope{names: Input{size.names[0]: int64(n)}})
		return err != nil || result >= actual
	}))
}

func mapItems(v Value, convert func(Value) (Value, error)) (Value, error) {
	list := make([]Value, len(items(v)))
	for i, item := range items(v) {
		var err error
		if list[i], err = convert(item); err != nil {
			return nil, within(err, index(i), 0)
		}
	}
	return list, nil
}

// mapEach is mapItems for a conversion that cannot fail.
func mapEach(v Value, convert func(Value) Value) Value {
	list := make([]Value, len(items(v)))
	for i, item := range items(v) {
		list[i] = convert(item)
	}
	return list
}

// fromArgument turns an argument into the value that its kind holds.
func fromArgument(k kind, v Value) (Value, error) {
	switch k := k.(type) {
	case *listKind:
		return mapItems(v, func(item Value) (Value, error) { return fromArgument(k.of, item) })
	case *tableKind:
		layers, err := mapItems(k.layersOf(v), func(layer Value) (Value, error) { return mapItems(layer, k.fromRow) })
		if err != nil {
			return nil, err
		}
		return k.fromLayers(items(layers)), nil
	case *repeatKind:
		if k.binary != nil {
			return k.binary.fromLevels(v)
		}
		return mapItems(v, k.fromRound)
	}
	if truth, ok := v.(bool); ok {
		if truth {
			return int64(1), nil
		}
		return int64(0), nil
	}
	return v, nil
}

func (k *tableKind) fromRow(row Value) (Value, error) {
	if joined, ok := row.(string); ok && k.cells != nil {
		return k.splitCells(joined), nil
	}
	return mapItems(row, func(cell Value) (Value, error) {
		if symbol, ok := cell.(string); ok && k.cells != nil {
			return symbolValue(symbol, true), nil
		}
		return fromArgument(k.of, cell)
	})
}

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
		if round[f.name], err = fromArgument(f.kind, parts[i]); err != nil {
			return nil, err
		}
	}
	return round, nil
}

func (s *Shape) writeArguments(input Input) []byte {
	var out []byte
	for _, argument := range callOf(s.function, s.block.fields, input).Args {
		out = append(value.Append(out, argument), '\n')
	}
	return out
}

// callOf is the opposite of bind.
func callOf(function *value.Signature, fields []*field, names Input) value.Call {
	args := make([]Value, len(function.Params))
	for i, param := range function.Params {
		args[i] = toArgument(fieldNamed(fields, param.Name).kind, names[param.Name], param.Type)
	}
	return value.Call{Method: function, Args: args}
}

// toArgument turns the value that a kind holds into an argument of type t.
func toArgument(k kind, v Value, t value.Type) Value {
	switch k := k.(type) {
	case *listKind:
		return mapEach(v, func(item Value) Value { return toArgument(k.of, item, t.Elem()) })
	case *tableKind:
		return k.toTable(v, t)
	case *repeatKind:
		if k.binary != nil {
			return k.binary.toLevels(items(v))
		}
		fieldType := value.Type{Base: t.Base, Depth: t.Depth - k.depth()}
		return mapEach(v, func(round Value) Value { return k.toRound(record(round), fieldType) })
	case *graphKind:
		return v
	}
	switch t.Base {
	case value.Bool:
		return integer(v) != 0
	case value.String:
		return string(k.write(nil, v))
	default:
		return v
	}
}

func (k *tableKind) toTable(v Value, t value.Type) Value {
	if k.layers != nil {
		t = t.Elem()
	}
	toLayer := func(layer Value) Value {
		return mapEach(layer, func(row Value) Value { return k.toRow(row, t.Elem()) })
	}
	return k.fromLayers(items(mapEach(k.layersOf(v), toLayer)))
}

func (k *tableKind) toRow(row Value, rowType value.Type) Value {
	if rowType.Depth == 0 {
		return string(k.writeRow(nil, row))
	}
	return mapEach(row, func(cell Value) Value { return toArgument(k.of, cell, rowType.Elem()) })
}

func (k *repeatKind) toRound(round Input, fieldType value.Type) Value {
	var parts []Value
	for _, f := range k.each.fields {
		parts = append(parts, toArgument(f.kind, round[f.name], fieldType))
	}
	if k.depth() == 1 {
		return parts[0]
	}
	return parts
}
