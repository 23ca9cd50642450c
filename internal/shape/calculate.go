package shape

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
)

var errUnsupported = errors.New("a bound may use whole numbers, earlier names, + - * / % ^, min, max, abs and len")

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
		if node.Name == "len" && len(node.Arguments) == 1 {
			v, _ := s.lookup(node.Arguments[0].String())
			return big.NewInt(int64(lengthOf(v))), nil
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
