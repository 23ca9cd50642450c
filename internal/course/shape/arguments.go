package shape

import (
	"errors"
	"math"
	"sort"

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
			return onLine(err, lines[f.name])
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
		if names[param.Name], err = fieldNamed(fields, param.Name).kind.fromArgument(call.Args[i]); err != nil {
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
	f.kind.measure(names[f.name], func(size formula, actual int) {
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
		args[i] = fieldNamed(fields, param.Name).kind.toArgument(names[param.Name], param.Type)
	}
	return value.Call{Method: function, Args: args}
}
