package shape

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// uniq is expr-lang's function of that name in linear time. Its own compares every pair.
func uniq(args ...any) (any, error) {
	if len(args) != 1 || reflect.ValueOf(args[0]).Kind() != reflect.Slice {
		return nil, errors.New("uniq takes one list")
	}
	list := reflect.ValueOf(args[0])
	seen := valueSet{}
	unique := []any{}
	for _, element := range list.Seq2() {
		if seen.add(element.Interface()) {
			unique = append(unique, element.Interface())
		}
	}
	return unique, nil
}

// A valueSet holds results of expr-lang.
type valueSet map[string]struct{}

// add reports whether the value is new.
func (set valueSet) add(v any) bool {
	before := len(set)
	set[string(appendKey(nil, v))] = struct{}{}
	return len(set) > before
}

// appendKey spells a value so that equal ones are spelt alike, whatever types their numbers have.
func appendKey(out []byte, v any) []byte {
	switch v := fromExpr(v).(type) {
	case int64:
		out = strconv.AppendInt(out, v, 10)
	case float64:
		out = strconv.AppendFloat(out, v+0, 'f', -1, 64)
	case string:
		out = strconv.AppendQuote(out, v)
	case []Value:
		out = append(out, '[')
		for _, item := range v {
			out = appendKey(out, item)
		}
		out = append(out, ']')
	case Input:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			out = appendKey(append(out, name+":"...), v[name])
		}
	default:
		out = fmt.Appendf(out, "%#v", v)
	}
	return append(out, ',')
}

// compileKeys finds X in len(uniq(X)) == …, where X has an element for each of subject's.
// For anything else it returns nil.
func (s *Shape) compileKeys(node *ast.BinaryNode, subject string) *vm.Program {
	list := argumentOf(argumentOf(node.Left, "len"), "uniq")
	if list == nil || node.Operator != "==" {
		return nil
	}
	source := list
	if mapped := argumentOf(list, "map"); mapped != nil {
		source = mapped
	}
	if source.String() != subject {
		return nil
	}
	keys, _ := s.compile(list.String())
	return keys
}

// argumentOf is the first argument of a call of one of expr-lang's functions, or nil if node is no such call.
func argumentOf(node ast.Node, function string) ast.Node {
	if call, ok := node.(*ast.BuiltinNode); ok && call.Name == function && len(call.Arguments) > 0 {
		return call.Arguments[0]
	}
	return nil
}

// repeated lists the elements whose keys earlier ones have too.
func (c *condition) repeated(input Input, m *meter) (positions []int) {
	keys, _ := m.evaluate(c, c.keys, input)
	seen := valueSet{}
	for i, key := range items(keys) {
		if !seen.add(key) {
			positions = append(positions, i)
		}
	}
	return positions
}
