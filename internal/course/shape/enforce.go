package shape

import (
	"cmp"
	"maps"
	"reflect"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// An enforcement makes a condition true by storing values in the places that it speaks of,
// as a generator would. It understands comparisons, in, &&, ||, let, all and any, and leaves the rest alone.
type enforcement struct {
	*search
	condition *condition
	// drawer draws the values that are stored.
	drawer *drawer
	// variables holds the input's names, and those of let.
	variables Input
	// element is what # stands for.
	element spot
}

// enforce sets values so that a condition holds. It may change an earlier field, but never a number that stands alone there.
func (s *search) enforce(c *condition) {
	if c.holds(s.scope.names, s.meter) {
		return
	}
	d := s.drawer.plain()
	d.budget = fullBudget()
	s.hasStored = true
	e := enforcement{search: s, condition: c, drawer: d, variables: maps.Clone(s.scope.names)}
	e.make(c.tree)
}

func (e enforcement) make(node ast.Node) {
	e.work--
	switch node := node.(type) {
	case *ast.PredicateNode:
		e.make(node.Node)
	case *ast.VariableDeclaratorNode:
		e.variables[node.Name] = e.valueOf(node.Value)
		e.make(node.Expr)
	case *ast.BinaryNode:
		e.makeBinary(node)
	case *ast.BuiltinNode:
		if len(node.Arguments) == 2 && (node.Name == "all" || node.Name == "any") {
			e.makeForElements(node)
		}
	}
}

func (e enforcement) makeBinary(node *ast.BinaryNode) {
	switch node.Operator {
	case "&&", "and":
		e.make(node.Left)
		e.make(node.Right)
	case "||", "or":
		if e.valueOf(node) != true {
			e.make(oneOf(e.drawer.random, node.Left, node.Right))
		}
	case "in":
		choices := items(e.valueOf(node.Right))
		if target, found := e.leafAt(node.Left); found && len(choices) > 0 && e.valueOf(node) != true {
			e.store(target, "==", oneOf(e.drawer.random, choices...))
		}
	default:
		e.makeComparison(node)
	}
}

func (e enforcement) makeForElements(node *ast.BuiltinNode) {
	elements := e.elementsOf(node.Arguments[0])
	if node.Name == "any" {
		if len(elements) == 0 || e.valueOf(node) == true {
			return
		}
		elements = []spot{oneOf(e.drawer.random, elements...)}
	}
	for _, element := range elements {
		if !e.mayImprove() {
			return
		}
		e.element = element
		e.make(node.Arguments[1])
	}
}

// mirrored gives each comparison as it reads from its right side.
var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// makeComparison changes the side that lies in the field in hand, or else the left one.
func (e enforcement) makeComparison(node *ast.BinaryNode) {
	if mirrored[node.Operator] == "" {
		return
	}
	left, hasLeft := e.leafAt(node.Left)
	right, hasRight := e.leafAt(node.Right)
	switch {
	case hasRight && (!hasLeft || (right.top == e.field && left.top != e.field)):
		e.store(right, mirrored[node.Operator], e.valueOf(node.Left))
	case hasLeft:
		e.store(left, node.Operator, e.valueOf(node.Right))
	}
}

// store gives a spot a value that compares with other as the operator says, unless it has one.
func (e enforcement) store(target spot, operator string, other Value) {
	const tries = 20
	holds := func(v Value) bool { return compares(v, operator, other) }
	if other == nil || holds(target.at.get()) {
		return
	}
	if operator == "==" {
		if target.of.check(other, target.in) == nil && isLike(target, other) {
			target.at.set(other)
		}
		return
	}
	number, isNumber := target.of.(*intKind)
	if bound, isWhole := other.(int64); isNumber && isWhole && operator != "!=" {
		e.storeWithin(target, number, operator, bound)
		return
	}
	for range tries {
		if v, err := target.of.draw(e.drawer, target.in); err == nil && holds(v) {
			target.at.set(v)
			return
		}
	}
}

// isLike reports whether a value has a type that a spot can hold. A grid has both numbers and text.
func isLike(target spot, v Value) bool {
	_, isSymbol := target.of.(*symbolKind)
	return isSymbol || reflect.TypeOf(v) == reflect.TypeOf(target.at.get())
}

func (e enforcement) storeWithin(target spot, number *intKind, operator string, bound int64) {
	r, err := number.resolve(target.in)
	switch {
	case err != nil:
		return
	case operator == "<=":
		r.most = min(r.most, bound)
	case operator == ">=":
		r.least = max(r.least, bound)
	case operator == "<" && bound > r.least:
		r.most = min(r.most, bound-1)
	case operator == ">" && bound < r.most:
		r.least = max(r.least, bound+1)
	default:
		return
	}
	if choices, err := e.drawer.interval(r, number.role()); err == nil {
		target.at.set(e.drawer.pick(choices))
	}
}

func compares(a Value, operator string, b Value) bool {
	order := compareValues(a, b)
	x, isNumber := asFloat(a)
	y, isOtherNumber := asFloat(b)
	if isNumber && isOtherNumber && x != y {
		order = cmp.Compare(x, y)
	}
	switch {
	case order < 0:
		return strings.Contains(operator, "<") || operator == "!="
	case order > 0:
		return strings.Contains(operator, ">") || operator == "!="
	}
	return operator != "!=" && strings.HasSuffix(operator, "=")
}
