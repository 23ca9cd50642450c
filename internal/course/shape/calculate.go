package shape

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
)

var errUnsupported = errors.New(
	"a bound may use whole numbers, earlier names, + - * / % ^, min, max, abs, len, previous(name, first) and held()")

// calculateSmall works out the commonest formulas, such as n and l+1, without the cost of big numbers.
func calculateSmall(node ast.Node, s *scope) (n int64, ok bool) {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return int64(node.Value), true
	case *ast.IdentifierNode:
		v, _ := s.lookup(node.Value)
		n, ok = v.(int64)
		return n, ok
	case *ast.BuiltinNode:
		if name, isPrevious := previousName(node); isPrevious {
			return s.previous(name)
		}
	case *ast.BinaryNode:
		a, leftOK := calculateSmall(node.Left, s)
		b, rightOK := calculateSmall(node.Right, s)
		const safe = 1 << 62
		ok = leftOK && rightOK && min(a, b) > -safe && max(a, b) < safe
		switch node.Operator {
		case "+":
			return a + b, ok
		case "-":
			return a - b, ok
		}
	}
	return 0, false
}

func previousName(node *ast.BuiltinNode) (string, bool) {
	if node.Name != "previous" {
		return "", false
	}
	name, ok := node.Arguments[0].(*ast.StringNode)
	return name.Value, ok
}

func calculateFunction(node *ast.BuiltinNode, s *scope) (*big.Int, error) {
	if name, isPrevious := previousName(node); isPrevious {
		if n, found := s.previous(name); found {
			return big.NewInt(n), nil
		}
		return calculate(node.Arguments[1], s)
	}
	switch {
	case node.Name == "held":
		held, err := s.held()
		return big.NewInt(held), err
	case node.Name == "len" && len(node.Arguments) == 1:
		v, _ := s.lookup(node.Arguments[0].String())
		return big.NewInt(int64(lengthOf(v))), nil
	}
	return apply(node.Name, s, node.Arguments...)
}

func calculate(node ast.Node, s *scope) (*big.Int, error) {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return big.NewInt(int64(node.Value)), nil
	case *ast.FloatNode:
		exact, ok := parseLiteral(strconv.FormatFloat(node.Value, 'g', -1, 64))
		if ok && exact.IsInt() {
			return exact.Num(), nil
		}
	case *ast.IdentifierNode:
		v, _ := s.lookup(node.Value)
		if n, ok := v.(int64); ok {
			return big.NewInt(n), nil
		}
		return nil, fmt.Errorf("%s is not a whole number", node.Value)
	case *ast.UnaryNode:
		return apply(node.Operator, s, &ast.IntegerNode{}, node.Node)
	case *ast.BinaryNode:
		return apply(node.Operator, s, node.Left, node.Right)
	case *ast.BuiltinNode:
		return calculateFunction(node, s)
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
