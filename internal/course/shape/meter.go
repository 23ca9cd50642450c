package shape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// Work is counted in cost units. One is an element that a function such as max or in passes over.
const (
	// costPerStep is what one step costs, which is one test of an element, as in all, map or sum.
	costPerStep = 4
	// One evaluation may take baseSteps, and stepsPerValue for each value of its input.
	baseSteps = 20_000_000
	// readingSteps takes the place of baseSteps for an input that is given, and so is tested only once.
	readingSteps  = 5 * baseSteps
	stepsPerValue = 10
	// maxMade bounds the elements and characters that one evaluation makes, in all.
	maxMade = 50_000_000
	// costPerPoll is how often an evaluation checks whether it is still wanted.
	costPerPoll = 1 << 18
)

// errTooMuchWork marks a condition that is past the limits, whatever the input's values are.
var errTooMuchWork = errors.New("say it with a kind such as distinct or symmetric, or check it in a validator")

// A meter counts the work of evaluations, which expr-lang does not bound by itself.
type meter struct {
	ctx       context.Context
	mostSteps int64
	// total is the work of all evaluations so far.
	total int64
	// refusal is the error of the first evaluation that went past a limit.
	refusal error
	refused *condition

	// What follows is the evaluation in hand.
	input           Input
	limit, nextPoll int64
	limitIsFinal    bool
}

func newMeter(ctx context.Context) *meter { return &meter{ctx: ctx, mostSteps: baseSteps} }

// The names by which a compiled condition reaches its meter. No name in a description has a $.
const (
	meterName = "$meter"
	stepName  = "$step"
	testName  = "$test"
	scanName  = "$scan"
)

// evaluate runs a program of c.
func (m *meter) evaluate(c *condition, program *vm.Program, input Input) (Value, error) {
	if m.refusal != nil {
		return nil, m.refusal
	}
	m.refused = c
	m.input = input
	m.limit = m.total + m.mostSteps*costPerStep
	m.limitIsFinal = false
	m.nextPoll = m.total
	names := maps.Clone(input)
	names[meterName] = m
	machine := vm.VM{MemoryBudget: maxMade}
	result, err := machine.Run(program, names)
	if err != nil && strings.Contains(err.Error(), "memory budget exceeded") {
		m.refusal = fmt.Errorf("it makes more than %d million elements or characters; %w",
			maxMade/1_000_000, errTooMuchWork)
	}
	return result, cmp.Or(m.refusal, err)
}

func (m *meter) charge(cost int64) error {
	m.total += cost
	if m.total < m.nextPoll {
		return nil
	}
	m.nextPoll = m.total + costPerPoll
	if m.total > m.limit && !m.limitIsFinal {
		m.limit += countValues(m.input, maxValues) * stepsPerValue * costPerStep
		m.limitIsFinal = true
	}
	if m.total > m.limit {
		m.refusal = tooManySteps(m.mostSteps)
	}
	return cmp.Or(m.refusal, m.ctx.Err())
}

func tooManySteps(most int64) error {
	return fmt.Errorf("it takes more than %d million steps, and %d for each value of the input; %w",
		most/1_000_000, stepsPerValue, errTooMuchWork)
}

// countValues counts the numbers and characters in a value, and stops soon after most.
// A condition can make a list that holds the same list many times over, and so has more than could ever be counted.
func countValues(v Value, most int64) int64 {
	count := int64(1)
	switch v := v.(type) {
	case string:
		count += int64(len(v))
	case []int:
		count += int64(len(v))
	case []Value:
		for i := 0; i < len(v) && count <= most; i++ {
			count += countValues(v[i], most-count)
		}
	case Input:
		for _, item := range v {
			count += countValues(item, most-count)
		}
	}
	return count
}

// metering gives the options with which a condition reports its work to a meter.
func metering() []expr.Option {
	return []expr.Option{
		expr.Patch(visitor(addMetering)),
		expr.Function(stepName, charging(costOfTests)),
		expr.Function(testName, charging(func(Value) int64 { return costPerStep })),
		expr.Function(scanName, charging(costOfScan)),
		expr.Function("uniq", uniq),
	}
}

// charging makes a function that takes a meter and a value, charges for the value, and passes it on.
func charging(cost func(Value) int64) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		m, _ := args[0].(*meter)
		return args[1], m.charge(cost(args[1]))
	}
}

func costOfTests(v Value) int64 {
	if list := reflect.ValueOf(v); list.Kind() == reflect.Slice {
		return int64(list.Len()) * costPerStep
	}
	return 1
}

func costOfScan(v Value) int64 { return countValues(v, readingSteps*costPerStep+maxValues) }

// addMetering makes each operation that goes through a value pay for that first.
func addMetering(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.BinaryNode:
		if slices.Contains([]string{"in", "==", "!=", "contains", "matches"}, node.Operator) {
			wrapOperands(node)
		}
	case *ast.CallNode:
		if node.Callee.String() == "uniq" {
			wrapEach(node.Arguments)
		}
	case *ast.BuiltinNode:
		isQuick := slices.Contains([]string{"len", "first", "last", "get", "abs", "type"}, node.Name)
		isLoop := node.Name == "sum" || node.Name == "count" || slices.ContainsFunc(node.Arguments, isPredicate)
		switch test := searchTest(node); {
		case test != nil:
			wrap(&test.Node, testName)
		case isLoop:
			wrap(&node.Arguments[0], stepName)
		case !isQuick:
			wrapEach(node.Arguments)
		}
	}
}

// searchTest is the test of a function that stops at its first find, or nil for any other function.
// Such a search often looks at a few elements of a long list, so it pays for each and not for the list.
func searchTest(call *ast.BuiltinNode) *ast.PredicateNode {
	isSearch := call.Name == "any" || strings.HasPrefix(call.Name, "find")
	if !isSearch || len(call.Arguments) == 0 {
		return nil
	}
	test, _ := call.Arguments[len(call.Arguments)-1].(*ast.PredicateNode)
	return test
}

// wrapOperands charges for the side that decides how long the operation takes.
func wrapOperands(node *ast.BinaryNode) {
	switch {
	case node.Operator == "contains" || node.Operator == "matches":
		wrap(&node.Left, scanName)
	case !isWrittenOut(node.Right):
		wrap(&node.Right, scanName)
	}
}

// isWrittenOut reports a constant, a list of such, or a range. To compare with one takes no longer than to read it.
func isWrittenOut(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.StringNode, *ast.NilNode:
		return true
	case *ast.ArrayNode:
		return !slices.ContainsFunc(node.Nodes, func(item ast.Node) bool { return !isWrittenOut(item) })
	case *ast.BinaryNode:
		return node.Operator == ".."
	}
	return false
}

func isPredicate(node ast.Node) bool {
	_, ok := node.(*ast.PredicateNode)
	return ok
}

func wrapEach(nodes []ast.Node) {
	for i := range nodes {
		wrap(&nodes[i], scanName)
	}
}

func wrap(node *ast.Node, function string) {
	ast.Patch(node, &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: function},
		Arguments: []ast.Node{&ast.IdentifierNode{Value: meterName}, *node},
	})
}
