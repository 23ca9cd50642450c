package shape

import (
	"context"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// looksInto reports whether a condition on sizes or a bound uses a name.
func (s *Shape) looksInto(name string) bool {
	inCondition := func(c *condition) bool { return c.words[name] && (s.isOnSizes(c) || sumSide(c) != 0) }
	inRange := func(r *limits) bool {
		return r != nil && slices.Contains(slices.Concat(r.low.names, r.high.names), name)
	}
	inBound := func(f *field) bool { return inRange(f.kind.traits().values) || inRange(f.kind.traits().length) }
	return slices.ContainsFunc(s.conditions, inCondition) || slices.ContainsFunc(s.block.all(), inBound)
}

// meetsConditions tests the conditions that limit sizes. Any other is taken to hold for some choice of elements.
func (m *mockup) meetsConditions(ctx context.Context) bool {
	work := newMeter(ctx)
	for _, c := range m.shape.conditions {
		if m.shape.isOnSizes(c) {
			if !c.holds(m.names, work) {
				return false
			}
		} else if side := sumSide(c); side != 0 && !c.holds(m.names, work) {
			// Other elements could make the sum larger, but not smaller.
			if gap, known := c.gap(m.names, work); known && gap*side >= 0 && !wantsMore(c.operator, side) {
				return false
			}
		}
	}
	return true
}

// sumSide is 1 if a comparison has a sum on its left, -1 if on its right, and otherwise 0.
func sumSide(c *condition) float64 {
	comparison, ok := c.tree.(*ast.BinaryNode)
	switch {
	case !ok || c.operator == "" || c.operator == "!=":
		return 0
	case argumentOf(comparison.Left, "sum") != nil:
		return 1
	case argumentOf(comparison.Right, "sum") != nil:
		return -1
	}
	return 0
}

// wantsMore reports whether a comparison is a lower limit on one of its sides.
func wantsMore(operator string, side float64) bool {
	if side > 0 {
		return strings.HasPrefix(operator, ">")
	}
	return strings.HasPrefix(operator, "<")
}

// isOnSizes reports whether a condition looks only at sizes, lengths and numbers that stand alone.
func (s *Shape) isOnSizes(c *condition) bool {
	uses := usesBeyondLength(c.tree)
	var isMockedUp func(f *field) bool
	isMockedUp = func(f *field) bool {
		if uses[f.name] <= 0 {
			return true
		}
		switch k := f.kind.(type) {
		case *intKind:
			return k.isSize || k.isOuter
		case *repeatKind:
			// One that names no member looks at whole rounds.
			namesMember := slices.ContainsFunc(k.each.fields, func(f *field) bool { return c.words[f.name] })
			return namesMember && everyField(k.each, isMockedUp)
		}
		return false
	}
	return everyField(s.block, isMockedUp)
}

func everyField(b block, holds func(*field) bool) bool {
	return !slices.ContainsFunc(b.fields, func(f *field) bool { return !holds(f) })
}

// usesBeyondLength counts the uses of each name and member, other than as len(name) or len(.member).
func usesBeyondLength(tree ast.Node) map[string]int {
	uses := map[string]int{}
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		uses[wordOf(*node)]++
		if call, ok := (*node).(*ast.BuiltinNode); ok && call.Name == "len" {
			uses[wordOf(call.Arguments[0])]--
		}
	}))
	return uses
}

// wordOf is the name or the member that a node is, or "".
func wordOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return node.Value
	case *ast.MemberNode:
		if member, ok := node.Property.(*ast.StringNode); ok {
			return member.Value
		}
	}
	return ""
}
