package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"gavel/internal/text"
	"gavel/internal/value"
)

// For a function, each parameter's value is JSON of its type. A grid is an array
// of arrays or of strings, and a round of a repeat is its one value or an array
// of its values. Names that are not parameters are sizes, which reading infers.

func (s *Shape) param(name string) int {
	return slices.IndexFunc(s.function.Params, func(p value.Param) bool { return p.Name == name })
}

// fitFunction checks the description against the signature.
func (s *Shape) fitFunction() error {
	var used []string
	for _, param := range s.function.Params {
		f := s.field(param.Name)
		if f == nil {
			return fmt.Errorf("the parameter %s is not described; add an entry for it", param.Name)
		}
		if err := fits(f.kind, param.Type); err != nil {
			return fmt.Errorf("%s cannot be passed as %s: %w", f.name, param.Type, err)
		}
		measure(f.kind, nil, func(size formula, _ int) {
			if len(size.names) == 1 {
				used = append(used, size.names[0])
			}
		})
	}
	for _, f := range s.block.fields {
		if s.param(f.name) < 0 && !slices.Contains(used, f.name) {
			return fmt.Errorf("%s is neither a parameter of %s nor the size of one; remove it", f.name, s.function.Name)
		}
	}
	return nil
}

var errOtherType = errors.New("change the type or the description")

func fits(k kind, t value.Type) error {
	ok := false
	switch k := k.(type) {
	case *intKind:
		if t.Base == value.Int && (k.low.constant < math.MinInt32 || k.high.constant > math.MaxInt32) {
			return fmt.Errorf("%s does not fit in 32 bits; use long", k.span)
		}
		ok = t.Depth == 0 && (t.Base == value.Int || t.Base == value.Long || t.Base == value.Bool && k.String() == "0..1")
	case *floatKind:
		ok = t == value.Type{Base: value.Double}
	case *stringKind:
		ok = t == value.Type{Base: value.String}
	case *symbolKind:
		digits := !slices.ContainsFunc(k.values, func(v Value) bool { return v != Value(integer(v)) })
		ok = t.Depth == 0 && (t.Base == value.String || digits && t.Base != value.Double)
	case *listKind:
		return fitsElement(k.of, t, 1)
	case *tableKind:
		if k.cells != nil && t == (value.Type{Base: value.String, Depth: 1}) {
			return nil
		}
		return fitsElement(k.of, t, 2)
	case *graphKind:
		if k.weight != nil {
			return fitsElement(k.weight, t, 2)
		}
		return fitsElement(k.node, t, 2)
	case *repeatKind:
		for _, f := range k.each.fields {
			if err := fitsElement(f.kind, t, k.depth()); err != nil {
				return err
			}
		}
		return nil
	}
	if !ok {
		return errOtherType
	}
	return nil
}

func fitsElement(k kind, t value.Type, depth int) error {
	if t.Depth -= depth; t.Depth < 0 {
		return errOtherType
	}
	return fits(k, t)
}

// depth is how many levels of arrays lie around a repeat's fields.
func (k *repeatKind) depth() int { return min(len(k.each.fields), 2) }

// measure reports each size of a kind, with how large it is in v.
func measure(k kind, v Value, report func(size formula, actual int)) {
	var first Value
	if len(items(v)) > 0 {
		first = items(v)[0]
	}
	switch k := k.(type) {
	case *stringKind:
		if word, ok := v.(string); k.length.single() && (ok || v == nil) {
			report(k.length.low, len([]rune(word)))
		}
	case *listKind:
		if k.length.single() {
			report(k.length.low, len(items(v)))
		}
		measure(k.of, first, report)
	case *tableKind:
		report(k.rows, len(items(v)))
		report(k.columns, len(items(first)))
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
		report(k.count, len(items(v)))
	}
}

func (s *Shape) readArguments(data []byte, top *scope) error {
	args, err := s.function.ParseArguments(data)
	if mistake, ok := errors.AsType[*value.LineError](err); ok {
		return &Violation{Line: mistake.Line, Cause: mistake.Cause.Error()}
	}
	lines := map[string]int{}
	for i, param := range s.function.Params {
		if top.names[param.Name], err = fromArgument(s.field(param.Name).kind, args[i]); err != nil {
			return atLine(within(err, param.Name, 0), i+1)
		}
		lines[param.Name] = i + 1
	}
	for i, param := range s.function.Params {
		measure(s.field(param.Name).kind, top.names[param.Name], func(size formula, actual int) {
			if len(size.names) == 1 && top.names[size.names[0]] == nil {
				top.names[size.names[0]], lines[size.names[0]] = solve(size, int64(actual)), i+1
			}
		})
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

// fromArgument turns an argument into the value that its kind holds.
func fromArgument(k kind, v Value) (Value, error) {
	switch k := k.(type) {
	case *listKind:
		return mapItems(v, func(item Value) (Value, error) { return fromArgument(k.of, item) })
	case *tableKind:
		return mapItems(v, func(row Value) (Value, error) {
			if joined, ok := row.(string); ok {
				return splitCells(joined), nil
			}
			return mapItems(row, func(cell Value) (Value, error) {
				if symbol, ok := cell.(string); ok && k.cells != nil {
					return symbolValue(symbol, true), nil
				}
				return fromArgument(k.of, cell)
			})
		})
	case *repeatKind:
		return mapItems(v, k.fromRound)
	}
	if truth, ok := v.(bool); ok {
		return map[bool]int64{false: 0, true: 1}[truth], nil
	}
	return v, nil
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

func (s *Shape) writeArguments(input Input) (out []byte) {
	for _, param := range s.function.Params {
		out = append(value.Append(out, toArgument(s.field(param.Name).kind, input[param.Name], param.Type)), '\n')
	}
	return out
}

func toArgument(k kind, v Value, t value.Type) Value {
	each := func(v Value, convert func(Value) Value) Value {
		list, _ := mapItems(v, func(item Value) (Value, error) { return convert(item), nil })
		return list
	}
	switch k := k.(type) {
	case *listKind:
		return each(v, func(item Value) Value { return toArgument(k.of, item, t.Elem()) })
	case *tableKind:
		return each(v, func(row Value) Value {
			if t.Depth == 1 {
				return string(k.writeRow(nil, row))
			}
			return each(row, func(cell Value) Value { return toArgument(k.of, cell, t.Elem().Elem()) })
		})
	case *repeatKind:
		return each(v, func(round Value) Value {
			var parts []Value
			for _, f := range k.each.fields {
				parts = append(parts, toArgument(f.kind, record(round)[f.name], value.Type{Base: t.Base, Depth: t.Depth - k.depth()}))
			}
			if k.depth() == 1 {
				return parts[0]
			}
			return parts
		})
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
