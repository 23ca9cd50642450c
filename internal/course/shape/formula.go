package shape

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// A formula is a bound or a length. It is written as in expr-lang, but worked
// out here in exact integers, which expr-lang's floats cannot do.
type formula struct {
	text string
	// names lists the names that it uses.
	names []string
	// previous lists the names that it takes from the round before.
	previous []string
	usesHeld bool
	// tree is nil for a constant.
	tree     ast.Node
	constant int64
}

// parseFormula reads a formula that counts in units of 10^-decimals.
func parseFormula(text string, decimals int) (formula, error) {
	f := formula{text: strings.TrimSpace(text)}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	if literal, ok := parseLiteral(f.text); ok {
		literal.Mul(literal, new(big.Rat).SetInt(scale))
		if !literal.IsInt() {
			if decimals == 0 {
				return f, fmt.Errorf("%s is not a whole number", f.text)
			}
			return f, fmt.Errorf("%s has more than %d decimals; raise decimals", f.text, decimals)
		}
		return f, f.setConstant(literal.Num())
	}
	tree, err := parser.Parse(f.text)
	if err != nil {
		return f, fmt.Errorf("%q is not a number or a formula; write it like 1000, 1e9 or n-1", f.text)
	}
	ast.Walk(&tree.Node, visitor(f.adoptCall))
	f.tree = tree.Node
	f.names = namesIn(tree.Node)
	if decimals > 0 {
		f.tree = &ast.BinaryNode{Operator: "*", Left: f.tree, Right: &ast.IntegerNode{Value: int(scale.Int64())}}
	}
	// Working it out once finds what it may not use.
	result, err := calculate(f.tree, f.trialScope(2))
	// With names, other errors may only come from the trial's values.
	isConstant := len(f.names) == 0 && !f.usesRounds()
	switch {
	case errors.Is(err, errUnsupported), err != nil && isConstant:
		return f, fmt.Errorf("%s: %w", f.text, err)
	case isConstant:
		return f, f.setConstant(result)
	}
	return f, nil
}

// adoptCall turns previous(name, first) and held() into functions that calculate knows, and notes them.
func (f *formula) adoptCall(node *ast.Node) {
	call, isCall := (*node).(*ast.CallNode)
	if !isCall {
		return
	}
	switch function := call.Callee.String(); {
	case function == "held" && len(call.Arguments) == 0:
		f.usesHeld = true
		*node = &ast.BuiltinNode{Name: function}
	case function == "previous" && len(call.Arguments) == 2:
		name := &ast.StringNode{Value: call.Arguments[0].String()}
		f.previous = append(f.previous, name.Value)
		*node = &ast.BuiltinNode{Name: function, Arguments: []ast.Node{name, call.Arguments[1]}}
	}
}

// trialScope gives the same value to all that the formula uses.
func (f *formula) trialScope(n int64) *scope {
	names := Input{}
	for _, name := range slices.Concat(f.names, f.previous) {
		names[name] = n
	}
	rounds := &sequence{roundNames: f.previous, order: &commandOrder{start: formula{constant: n}}}
	return rounds.over([]Value{names}, &scope{}).scopeWith(1, names)
}

// usesRounds reports a formula that rests on the rounds or elements before its own.
func (f *formula) usesRounds() bool { return len(f.previous) > 0 || f.usesHeld }

func (f *formula) usesAny(names []string) bool {
	return slices.ContainsFunc(f.names, func(name string) bool { return slices.Contains(names, name) })
}

// parseLiteral reads a decimal number exactly.
func parseLiteral(text string) (*big.Rat, bool) {
	text = strings.ReplaceAll(text, "_", "")
	if len(text) > 40 || strings.Trim(text, "0123456789.eE+-") != "" {
		return nil, false
	}
	rough, err := strconv.ParseFloat(text, 64)
	// A number such as 1e-999999999 rounds to 0, and its exact form would be huge.
	underflows := rough == 0 && strings.ContainsAny(text, "eE")
	if err != nil || underflows {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func (f *formula) setConstant(n *big.Int) error {
	if !n.IsInt64() {
		return fmt.Errorf("%s does not fit in 64 bits", f.text)
	}
	f.tree = nil
	f.constant = n.Int64()
	return nil
}

func (f *formula) isConstant() bool { return f.tree == nil }

// bare is the name that the formula consists of, or "".
func (f *formula) bare() string {
	if name, ok := f.tree.(*ast.IdentifierNode); ok {
		return name.Value
	}
	return ""
}

func (f *formula) eval(s *scope) (int64, error) {
	if f.isConstant() {
		return f.constant, nil
	}
	if n, ok := calculateSmall(f.tree, s); ok {
		return n, nil
	}
	result, err := calculate(f.tree, s)
	if err == nil && !result.IsInt64() {
		err = errors.New("it does not fit in 64 bits")
	}
	if err != nil {
		return 0, violation("depends on %s, which cannot be worked out: %v", f.text, err)
	}
	return result.Int64(), nil
}

// count is eval for a length.
func (f *formula) count(s *scope) (int, error) {
	n, err := f.eval(s)
	if err == nil && (n < 0 || n > math.MaxInt32) {
		err = violation("cannot have a length of %s", f.show(n))
	}
	return int(n), err
}

// show spells the formula with its present value.
func (f *formula) show(n int64) string {
	if f.isConstant() {
		return f.text
	}
	return fmt.Sprintf("%s = %d", f.text, n)
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func namesIn(tree ast.Node) []string {
	var names []string
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		if name, ok := (*node).(*ast.IdentifierNode); ok && !slices.Contains(names, name.Value) {
			names = append(names, name.Value)
		}
	}))
	return names
}
