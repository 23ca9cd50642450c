package shape

import (
	"github.com/expr-lang/expr/ast"
)

// leastSteps is how many steps a condition needs in order to hold, as far as its written ranges tell.
// It lets a condition be refused before any of that work is done.
func leastSteps(node ast.Node) float64 {
	switch node := node.(type) {
	case *ast.PredicateNode:
		return leastSteps(node.Node)
	case *ast.VariableDeclaratorNode:
		return leastSteps(node.Value) + leastSteps(node.Expr)
	case *ast.BuiltinNode:
		if node.Name == "all" && len(node.Arguments) == 2 {
			return writtenLength(node.Arguments[0]) * (1 + leastSteps(node.Arguments[1]))
		}
	}
	return 0
}

// writtenLength is the length of a range such as 1..900, and 0 for anything else.
func writtenLength(node ast.Node) float64 {
	r, isBinary := node.(*ast.BinaryNode)
	if !isBinary || r.Operator != ".." {
		return 0
	}
	first, firstErr := parseFormula(r.Left.String(), 0)
	last, lastErr := parseFormula(r.Right.String(), 0)
	if firstErr != nil || lastErr != nil || !first.isConstant() || !last.isConstant() {
		return 0
	}
	return max(0, float64(last.constant)-float64(first.constant)+1)
}
