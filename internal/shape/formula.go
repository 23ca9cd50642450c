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
	// tree is nil for a constant.
	tree     ast.Node
	constant int64
}

// parseFormula reads a formula that counts in units of 10^-decimals.
func parseFormula(text string, decimals int) (formula, error) {
	f := formula{text: strings.TrimSpace(text)}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	if literal, ok := parseLiteral(f.text); ok {
		if literal.Mul(literal, new(big.Rat).SetInt(scale)); !literal.IsInt() {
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
	f.tree, f.names = tree.Node, namesIn(tree.Node)
	if decimals > 0 {
		f.tree = &ast.BinaryNode{Operator: "*", Left: f.tree, Right: &ast.IntegerNode{Value: int(scale.Int64())}}
	}
	// Working it out once finds what it may not use.
	trial := Input{}
	for _, name := range f.names {
		trial[name] = int64(2)
	}
	result, err := calculate(f.tree, &scope{names: trial})
	switch {
	case errors.Is(err, errUnsupported), err != nil && len(f.names) == 0:
		return f, fmt.Errorf("%s: %w", f.text, err)
	case len(f.names) == 0:
		return f, f.setConstant(result)
	}
	return f, nil
}

func parseLiteral(text string) (*big.Rat, bool) {
	text = strings.ReplaceAll(text, "_", "")
	if rough, err := strconv.ParseFloat(text, 64); err != nil || len(text) > 40 || strings.Trim(text, "0123456789.eE+-") != "" || rough == 0 && strings.ContainsAny(text, "eE") {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func (f *formula) setConstant(n *big.Int) error {
	if !n.IsInt64() {
		return fmt.Errorf("%s does not fit in 64 bits", f.text)
	}
	f.tree, f.constant = nil, n.Int64()
	return nil
}

// bare is the name that the formula consists of, or "".
func (f formula) bare() string {
	if name, ok := f.tree.(*ast.IdentifierNode); ok {
		return name.Value
	}
	return ""
}

func (f formula) eval(s *scope) (int64, error) {
	if f.tree == nil {
		return f.constant, nil
	}
	if v, ok := s.lookup(f.bare()); ok {
		return integer(v), nil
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
func (f formula) count(s *scope) (int, error) {
	n, err := f.eval(s)
	if err == nil && (n < 0 || n > math.MaxInt32) {
		err = violation("cannot have a length of %s", f.show(n))
	}
	return int(n), err
}

// show spells the formula with its present value.
func (f formula) show(n int64) string {
	if f.tree == nil {
		return f.text
	}
	return fmt.Sprintf("%s = %d", f.text, n)
}

var errUnsupported = errors.New("a bound may use whole numbers, earlier names, + - * / % ^, min, max, abs and len")

func calculate(node ast.Node, s *scope) (*big.Int, error) {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return big.NewInt(int64(node.Value)), nil
	case *ast.FloatNode:
		if exact, ok := parseLiteral(strconv.FormatFloat(node.Value, 'g', -1, 64)); ok && exact.IsInt() {
			return exact.Num(), nil
		}
	case *ast.IdentifierNode:
		if v, _ := s.lookup(node.Value); v != nil {
			if n, ok := v.(int64); ok {
				return big.NewInt(n), nil
			}
		}
		return nil, fmt.Errorf("%s is not a whole number", node.Value)
	case *ast.UnaryNode:
		return apply(node.Operator, s, &ast.IntegerNode{}, node.Node)
	case *ast.BinaryNode:
		return apply(node.Operator, s, node.Left, node.Right)
	case *ast.BuiltinNode:
		if node.Name == "len" && len(node.Arguments) == 1 {
			v, _ := s.lookup(node.Arguments[0].String())
			if word, ok := v.(string); ok {
				return big.NewInt(int64(len([]rune(word)))), nil
			}
			return big.NewInt(int64(len(items(v)))), nil
		}
		return apply(node.Name, s, node.Arguments...)
	}
	return nil, errUnsupported
}

func apply(operator string, s *scope, operands ...ast.Node) (*big.Int, error) {
	args := make([]*big.Int, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = calculate(operand, s); err != nil {
			return nil, err
		}
	}
	if len(args) == 0 {
		return nil, errUnsupported
	}
	a, b := args[0], args[len(args)-1]
	switch operator {
	case "+":
		return a.Add(a, b), nil
	case "-":
		return a.Sub(a, b), nil
	case "*":
		return a.Mul(a, b), nil
	case "/", "%":
		return divide(operator, a, b)
	case "^", "**":
		if b.Sign() < 0 || b.BitLen() > 8 || a.BitLen() > 256 {
			return nil, errors.New("the power is out of range")
		}
		return a.Exp(a, b, nil), nil
	case "abs":
		return a.Abs(a), nil
	case "min":
		return slices.MinFunc(args, (*big.Int).Cmp), nil
	case "max":
		return slices.MaxFunc(args, (*big.Int).Cmp), nil
	}
	return nil, errUnsupported
}

// divide rounds down, also below zero.
func divide(operator string, a, b *big.Int) (*big.Int, error) {
	if b.Sign() == 0 {
		return nil, errors.New("it divides by zero")
	}
	quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
	if remainder.Sign() != 0 && remainder.Sign() != b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	if operator == "%" {
		return remainder, nil
	}
	return quotient, nil
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func namesIn(tree ast.Node) (names []string) {
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		if name, ok := (*node).(*ast.IdentifierNode); ok && !slices.Contains(names, name.Value) {
			names = append(names, name.Value)
		}
	}))
	return names
}

// A span is a range with both ends included. A single formula is a span of one.
type span struct{ low, high formula }

func parseSpan(text string, decimals int) (span, error) {
	low, high, found := strings.Cut(text, "..")
	if !found {
		high = low
	}
	var r span
	var err error
	if r.low, err = parseFormula(low, decimals); err == nil {
		r.high, err = parseFormula(high, decimals)
	}
	if err == nil && r.low.tree == nil && r.high.tree == nil && r.low.constant > r.high.constant {
		err = fmt.Errorf("%s is empty; put the smaller bound first", text)
	}
	if err == nil && !found && r.low.tree == nil && r.low.constant < 0 && strings.Index(r.low.text, "-") > 0 {
		err = fmt.Errorf("%s is a subtraction; write a range with two dots, like 1..100", text)
	}
	return r, err
}

func (r span) single() bool { return r.low.text == r.high.text }

func (r span) String() string {
	if r.single() {
		return r.low.text
	}
	return r.low.text + ".." + r.high.text
}

// limits are a span as it applies to one name, together with what narrows it.
type limits struct {
	span
	path     string
	decimals int
}

func (l *limits) bound(upper bool) Bound {
	if upper {
		return Bound{l.path, true, l.high.text}
	}
	return Bound{l.path, false, l.low.text}
}

// resolved is limits with their formulas worked out.
type resolved struct {
	*limits
	least, most int64
	// tightest holds the formulas that gave least and most.
	tightest span
	reached  Reached
}

func (l *limits) resolve(s *scope) (resolved, error) {
	r := resolved{limits: l, least: math.MinInt64, most: math.MaxInt64, tightest: l.span, reached: s.reached}
	if err := r.narrow(l.span, s); err != nil {
		return r, err
	}
	for _, narrower := range s.shape.narrowed[l.path] {
		if err := r.narrow(narrower, s); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r *resolved) narrow(to span, s *scope) error {
	least, err := to.low.eval(s)
	if err != nil {
		return err
	}
	most, err := to.high.eval(s)
	if least > r.least {
		r.least, r.tightest.low = least, to.low
	}
	if most < r.most {
		r.most, r.tightest.high = most, to.high
	}
	return err
}

// admit says which bound n is outside of, or returns "".
func (r *resolved) admit(n int64) string {
	switch {
	case n < r.least:
		return "below its lower bound " + r.tightest.low.show(r.least/pow10(r.decimals))
	case n > r.most:
		return "above its upper bound " + r.tightest.high.show(r.most/pow10(r.decimals))
	}
	if r.reached != nil && n == r.least && r.tightest.low.text == r.low.text {
		r.reached[r.bound(false)] = true
	}
	if r.reached != nil && n == r.most && r.tightest.high.text == r.high.text {
		r.reached[r.bound(true)] = true
	}
	return ""
}

func pow10(n int) int64 { return int64(math.Pow10(n)) }
