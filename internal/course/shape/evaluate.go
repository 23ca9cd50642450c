package shape

import (
	"fmt"
	"math"
	"strings"

	"github.com/expr-lang/expr/ast"

	"gavel/internal/base/text"
)

func (c *condition) holds(input Input, m *meter) bool {
	result, err := m.evaluate(c, c.program, input)
	return err == nil && result == true
}

func (s *Shape) checkConditions(input Input, m *meter) error {
	for _, c := range s.conditions {
		result, err := m.evaluate(c, c.program, input)
		if err != nil {
			return c.cannotBeWorkedOut(err)
		}
		if result != true {
			return violation("the condition %s does not hold%s", c.text, c.explain(input, m))
		}
	}
	return nil
}

func (c *condition) cannotBeWorkedOut(cause error) error {
	first, _, _ := strings.Cut(cause.Error(), "\n")
	return violation("the condition %s cannot be worked out: %s", c.text, first)
}

// explain says what a false condition found.
func (c *condition) explain(input Input, m *meter) string {
	if comparison, ok := c.tree.(*ast.BinaryNode); ok && c.operator != "" {
		var found []string
		for i, side := range []ast.Node{comparison.Left, comparison.Right} {
			if v, err := m.evaluate(c, c.sides[i], input); err == nil && len(namesIn(side)) > 0 {
				found = append(found, fmt.Sprintf("%s is %s", side, text.Clip(fmt.Sprint(v), 40)))
			}
		}
		return ": " + strings.Join(found, ", and ")
	}
	if failing := c.failing(input, m); len(failing) > 0 {
		return fmt.Sprintf(" for element %d", failing[0])
	}
	return ""
}

// failing lists the elements for which an all(…) or none(…) fails.
func (c *condition) failing(input Input, m *meter) []int {
	if c.keys != nil {
		return c.repeated(input, m)
	}
	if c.each == nil {
		return nil
	}
	results, _ := m.evaluate(c, c.each, input)
	wanted := strings.HasPrefix(c.text, "all")
	var indices []int
	for i, result := range items(results) {
		if result != wanted {
			indices = append(indices, i)
		}
	}
	return indices
}

// gap is a comparison's left side minus its right, if both are numbers.
func (c *condition) gap(input Input, m *meter) (float64, bool) {
	if c.operator == "" {
		return 0, false
	}
	var sides [2]Value
	for i, side := range c.sides {
		v, _ := m.evaluate(c, side, input)
		sides[i] = fromExpr(v)
	}
	left, leftWhole := sides[0].(int64)
	right, rightWhole := sides[1].(int64)
	// With the same sign, whole numbers subtract exactly and cannot overflow.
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
func (c *condition) distance(input Input, m *meter) float64 {
	if c.holds(input, m) {
		return 0
	}
	gap, _ := c.gap(input, m)
	return 1 + math.Abs(gap) + float64(len(c.failing(input, m)))
}
