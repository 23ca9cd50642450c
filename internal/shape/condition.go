package shape

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"gavel/internal/document"
	"gavel/internal/text"
)

// A condition is one part of a `require:` entry, between its &&s.
type condition struct {
	text    string
	tree    ast.Node
	program *vm.Program
	// last is the index of the last field that it uses. It can be tested once that is drawn.
	last int
	// words holds the names and members that it uses.
	words map[string]bool
	// operator and sides are set for a comparison.
	operator string
	sides    [2]*vm.Program
	// each, for all(list, …), gives the test's result for every element.
	each *vm.Program
	// pin, for list[i] == x, gives the indices and then x.
	pin *vm.Program
}

func (s *Shape) addCondition(n document.Node) error {
	source, err := n.Text()
	if err != nil {
		return err
	}
	if _, err := s.compile(source, expr.AsBool()); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		if name, unknown := strings.CutPrefix(first, "unknown name "); unknown {
			name, _, _ = strings.Cut(name, " ")
			return n.Errorf("input has no name %q; %s", name, text.Suggest(name, s.paths()))
		}
		return n.Errorf("this is not a condition in expr-lang: %s", first)
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return n.Errorf("%w", err)
	}
	for _, part := range conjuncts(tree.Node) {
		c, err := s.newCondition(part)
		if err != nil {
			return n.Errorf("%w", err)
		}
		s.conditions = append(s.conditions, c)
	}
	return nil
}

func conjuncts(tree ast.Node) []ast.Node {
	if both, ok := tree.(*ast.BinaryNode); ok && (both.Operator == "&&" || both.Operator == "and") {
		return append(conjuncts(both.Left), conjuncts(both.Right)...)
	}
	return []ast.Node{tree}
}

func (s *Shape) compile(source string, options ...expr.Option) (*vm.Program, error) {
	names := types.Map{}
	for _, f := range s.block.fields {
		names[f.name] = types.Any
	}
	// 1e18 is a whole number here, as it is in a bound, so that comparing with it is exact.
	wholeNumbers := expr.Patch(visitor(func(node *ast.Node) {
		if number, ok := (*node).(*ast.FloatNode); ok && number.Value == math.Trunc(number.Value) && math.Abs(number.Value) < 9e18 {
			ast.Patch(node, &ast.IntegerNode{Value: int(number.Value)})
		}
	}))
	return expr.Compile(source, append(options, expr.Env(names), wholeNumbers, expr.DisableBuiltin("now"))...)
}

func (s *Shape) newCondition(tree ast.Node) (c *condition, err error) {
	c = &condition{text: tree.String(), tree: tree, words: map[string]bool{}}
	if c.program, err = s.compile(c.text); err != nil {
		return nil, err
	}
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		switch node := (*node).(type) {
		case *ast.IdentifierNode:
			c.words[node.Value] = true
		case *ast.StringNode:
			c.words[node.Value] = true
		}
	}))
	for i, f := range s.block.fields {
		if slices.Contains(namesIn(tree), f.name) {
			c.last = i
		}
	}
	// What follows only helps drawing, which has other ways if a part does not compile.
	subject := s.block.fields[c.last].name
	switch node := tree.(type) {
	case *ast.BinaryNode:
		if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, node.Operator) {
			break
		}
		left, leftErr := s.compile(node.Left.String())
		right, rightErr := s.compile(node.Right.String())
		if leftErr == nil && rightErr == nil {
			c.operator, c.sides = node.Operator, [2]*vm.Program{left, right}
		}
		for _, pair := range [][2]ast.Node{{node.Left, node.Right}, {node.Right, node.Left}} {
			if steps, ok := stepsTo(pair[0], subject); ok && node.Operator == "==" && c.pin == nil {
				c.pin, _ = s.compile((&ast.ArrayNode{Nodes: append(steps, pair[1])}).String())
			}
		}
	case *ast.BuiltinNode:
		if (node.Name == "all" || node.Name == "none") && node.Arguments[0].String() == subject {
			c.each, _ = s.compile((&ast.BuiltinNode{Name: "map", Arguments: node.Arguments}).String())
		}
	}
	return c, nil
}

// stepsTo lists the indices in a place such as name[i][j].
func stepsTo(place ast.Node, name string) ([]ast.Node, bool) {
	switch place := place.(type) {
	case *ast.IdentifierNode:
		return nil, place.Value == name
	case *ast.MemberNode:
		steps, ok := stepsTo(place.Node, name)
		return append(steps, place.Property), ok
	}
	return nil, false
}

func evaluate(program *vm.Program, input Input) (Value, error) {
	machine := vm.VM{MemoryBudget: 8 * maxValues}
	return machine.Run(program, input)
}

func (c *condition) holds(input Input) bool {
	result, err := evaluate(c.program, input)
	return err == nil && result == true
}

func (s *Shape) checkConditions(input Input) error {
	for _, c := range s.conditions {
		result, err := evaluate(c.program, input)
		if err != nil {
			first, _, _ := strings.Cut(err.Error(), "\n")
			return violation("the condition %s cannot be worked out: %s", c.text, first)
		}
		if result != true {
			return violation("the condition %s does not hold%s", c.text, c.explain(input))
		}
	}
	return nil
}

// explain says what a false condition found.
func (c *condition) explain(input Input) string {
	if comparison, ok := c.tree.(*ast.BinaryNode); ok && c.operator != "" {
		var found []string
		for i, side := range []ast.Node{comparison.Left, comparison.Right} {
			if v, err := evaluate(c.sides[i], input); err == nil && len(namesIn(side)) > 0 {
				found = append(found, fmt.Sprintf("%s is %s", side, text.Clip(fmt.Sprint(v), 40)))
			}
		}
		return ": " + strings.Join(found, ", and ")
	}
	if failing := c.failing(input); len(failing) > 0 {
		return fmt.Sprintf(" for element %d", failing[0])
	}
	return ""
}

// failing lists the elements for which an all(…) or none(…) fails.
func (c *condition) failing(input Input) (indices []int) {
	if c.each == nil {
		return nil
	}
	results, _ := evaluate(c.each, input)
	wanted := strings.HasPrefix(c.text, "all")
	for i, result := range items(results) {
		if result != wanted {
			indices = append(indices, i)
		}
	}
	return indices
}

// gap is a comparison's left side minus its right, if both are numbers.
func (c *condition) gap(input Input) (float64, bool) {
	if c.operator == "" {
		return 0, false
	}
	var sides [2]Value
	for i, side := range c.sides {
		v, _ := evaluate(side, input)
		sides[i] = fromExpr(v)
	}
	left, leftWhole := sides[0].(int64)
	right, rightWhole := sides[1].(int64)
	if leftWhole && rightWhole && (left < 0) == (right < 0) {
		return float64(left - right), true
	}
	a, leftNumber := asFloat(sides[0])
	b, rightNumber := asFloat(sides[1])
	return a - b, leftNumber && rightNumber
}

// fromExpr gives a result of expr-lang the type that an Input uses.
func fromExpr(v Value) Value {
	if n, ok := v.(int); ok {
		return int64(n)
	}
	return v
}

func asFloat(v Value) (float64, bool) {
	if n, ok := v.(int64); ok {
		return float64(n), true
	}
	number, ok := v.(float64)
	return number, ok
}

// distance is 0 if the condition holds, and otherwise grows with how far it is from holding.
func (c *condition) distance(input Input) float64 {
	if c.holds(input) {
		return 0
	}
	gap, _ := c.gap(input)
	return 1 + math.Abs(gap) + float64(len(c.failing(input)))
}
