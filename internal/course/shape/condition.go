package shape

import (
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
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
	// keys, for len(uniq(list)) == n, gives what must differ for every element.
	keys  *vm.Program
	parts partPrograms
	// pin, for list[i] == x, gives the indices and then x.
	pin *vm.Program
}

func (s *Shape) addCondition(n document.Node) error {
	source, err := n.Text()
	if err != nil {
		return err
	}
	if _, err := s.compileWith(source, expr.AsBool()); err != nil {
		if n.IsCutByComment() {
			return n.CommentError()
		}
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

// compile makes a program that reports its work to a meter.
func (s *Shape) compile(source string) (*vm.Program, error) {
	return s.compileWith(source, metering()...)
}

func (s *Shape) compileWith(source string, options ...expr.Option) (*vm.Program, error) {
	names := types.Map{meterName: types.Any}
	for _, f := range s.block.fields {
		names[f.name] = types.Any
	}
	common := []expr.Option{expr.Env(names), expr.Patch(visitor(makeWhole)), expr.DisableBuiltin("now")}
	return expr.Compile(source, append(common, options...)...)
}

// makeWhole makes 1e18 a whole number, as it is in a bound, so that comparing with it is exact.
func makeWhole(node *ast.Node) {
	number, ok := (*node).(*ast.FloatNode)
	if !ok {
		return
	}
	if number.Value == math.Trunc(number.Value) && math.Abs(number.Value) < 9e18 {
		ast.Patch(node, &ast.IntegerNode{Value: int(number.Value)})
	}
}

func (s *Shape) newCondition(tree ast.Node) (*condition, error) {
	program, err := s.compile(tree.String())
	if err != nil {
		return nil, err
	}
	c := &condition{text: tree.String(), tree: tree, program: program, words: wordsIn(tree)}
	if leastSteps(tree) > float64(baseSteps+stepsPerValue*maxValues) {
		return nil, c.cannotBeWorkedOut(tooManySteps(baseSteps))
	}
	names := namesIn(tree)
	for i, f := range s.block.fields {
		if slices.Contains(names, f.name) {
			c.last = i
		}
	}
	// What follows only helps drawing, which has other ways if a part does not compile.
	subject := s.block.fields[c.last].name
	switch node := tree.(type) {
	case *ast.BinaryNode:
		s.compileSides(c, node)
		c.pin = s.compilePin(node, subject)
		c.keys = s.compileKeys(node, subject)
	case *ast.BuiltinNode:
		c.each = s.compileEach(node, subject)
	}
	return c, nil
}

// wordsIn collects the names and members in an expression.
func wordsIn(tree ast.Node) map[string]bool {
	words := map[string]bool{}
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		switch node := (*node).(type) {
		case *ast.IdentifierNode:
			words[node.Value] = true
		case *ast.StringNode:
			words[node.Value] = true
		}
	}))
	return words
}

// compileSides sets c's operator and sides, if node is a comparison.
func (s *Shape) compileSides(c *condition, node *ast.BinaryNode) {
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, node.Operator) {
		return
	}
	left, leftErr := s.compile(node.Left.String())
	right, rightErr := s.compile(node.Right.String())
	if leftErr == nil && rightErr == nil {
		c.operator = node.Operator
		c.sides = [2]*vm.Program{left, right}
	}
}

// compilePin turns subject[i][j] == x, either way round, into [i, j, x]. For anything else it returns nil.
func (s *Shape) compilePin(node *ast.BinaryNode, subject string) *vm.Program {
	if node.Operator != "==" {
		return nil
	}
	for _, sides := range [][2]ast.Node{{node.Left, node.Right}, {node.Right, node.Left}} {
		steps, ok := stepsTo(sides[0], subject)
		if !ok {
			continue
		}
		parts := &ast.ArrayNode{Nodes: append(steps, sides[1])}
		if pin, err := s.compile(parts.String()); err == nil {
			return pin
		}
	}
	return nil
}

// compileEach turns all(subject, …) or none(subject, …) into map(subject, …). For anything else it returns nil.
func (s *Shape) compileEach(node *ast.BuiltinNode, subject string) *vm.Program {
	testsEvery := node.Name == "all" || node.Name == "none"
	if !testsEvery || node.Arguments[0].String() != subject {
		return nil
	}
	mapped := &ast.BuiltinNode{Name: "map", Arguments: node.Arguments}
	each, _ := s.compile(mapped.String())
	return each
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

// isLimit reports a condition that may rightly keep sizes below their bounds, as a limit on a sum or a product does.
func (c *condition) isLimit() bool {
	return strings.ContainsAny(c.operator, "<>") || (c.operator == "==" && strings.Contains(c.text, "sum("))
}
