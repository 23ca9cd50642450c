package shape

import (
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// A spot is a place that an expression names, with what the description says of it.
type spot struct {
	at place
	// of is nil for a value that is no part of the input, such as a number of a range.
	of kind
	// depth is how many indices lead from a value of that kind to the place, as one does to a table's row.
	depth int
	in    *scope
	// top is the outermost field that it lies in.
	top *field
}

// leafAt finds the single value that an expression names, if that may be changed.
func (e enforcement) leafAt(node ast.Node) (spot, bool) {
	found, ok := e.spotAt(node)
	if !ok || !isLeaf(found.of) {
		return spot{}, false
	}
	// Other values rest on a size, and on any number that was drawn before them.
	number, isNumber := found.of.(*intKind)
	isSettled := isNumber && found.at.names != nil && found.top != e.field && number.isOuter
	hasDependants := isNumber && number.isSize && !number.isOuter
	return found, !isSettled && !hasDependants
}

func (e enforcement) spotAt(node ast.Node) (spot, bool) {
	switch node := node.(type) {
	case *ast.PointerNode:
		return e.element, node.Name == "" && e.element.of != nil
	case *ast.IdentifierNode:
		f := e.drawer.Shape.block.named(node.Value, e.scope.names)
		if f == nil {
			return spot{}, false
		}
		return spot{at: place{names: e.scope.names, name: f.name}, of: f.kind, in: e.scope, top: f}, true
	case *ast.MemberNode:
		if outer, found := e.spotAt(node.Node); found {
			return outer.inside(e.valueOf(node.Property))
		}
	}
	return spot{}, false
}

// named finds a field that has a value among names.
func (b block) named(name string, names Input) *field {
	for f := range b.present(names) {
		if f.name == name && names[name] != nil {
			return f
		}
	}
	return nil
}

// inside goes down by one index, or by one name of a round.
func (p spot) inside(step Value) (spot, bool) {
	inner := p
	var found bool
	if inner.at, found = p.at.follow([]Value{step}); !found {
		return spot{}, false
	}
	inner.depth++
	switch k := p.of.(type) {
	case *listKind:
		inner.of, inner.depth = k.of, 0
		inner.in = k.elementScope(inner.at.list, inner.at.index, p.in)
	case *tupleKind:
		inner.of, inner.depth = k.parts[inner.at.index], 0
	case *tableKind:
		if inner.depth == k.rank() {
			inner.of, inner.depth = k.of, 0
		}
	case *repeatKind:
		if p.depth == 0 {
			inner.in = k.over(inner.at.list, p.in).scopeAt(inner.at.index)
		} else {
			inner.of, inner.depth = k.each.named(inner.at.name, inner.at.names).kind, 0
		}
	default:
		return spot{}, false
	}
	return inner, true
}

// elementsOf lists the spots of a list, of a slice of one, or of any other sequence.
func (e enforcement) elementsOf(node ast.Node) []spot {
	whole := node
	slice, isSlice := node.(*ast.SliceNode)
	if isSlice {
		whole = slice.Node
	}
	list, isPlace := e.spotAt(whole)
	if !isPlace {
		values := asList(e.valueOf(node))
		spots := make([]spot, len(values))
		for i := range values {
			spots[i].at = place{list: values, index: i}
		}
		return spots
	}
	length := len(items(list.at.get()))
	from, to := 0, length
	if isSlice {
		from = e.sliceEnd(slice.From, 0, length)
		to = e.sliceEnd(slice.To, length, length)
	}
	var spots []spot
	for i := from; i < to; i++ {
		if element, found := list.inside(int64(i)); found {
			spots = append(spots, element)
		}
	}
	return spots
}

func (e enforcement) sliceEnd(node ast.Node, absent, length int) int {
	if node == nil {
		return absent
	}
	end := int(integer(e.valueOf(node)))
	if end < 0 {
		end += length
	}
	return min(max(end, 0), length)
}

// asList gives a range, which expr-lang holds in its own type, the type of any other list.
func asList(v Value) []Value {
	numbers, isRange := v.([]int)
	if !isRange {
		return items(v)
	}
	list := make([]Value, len(numbers))
	for i, n := range numbers {
		list[i] = int64(n)
	}
	return list
}

const elementName = "$element"

// valueOf works out a part of the condition for the element in hand. It gives nil if that fails.
func (e enforcement) valueOf(node ast.Node) Value {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return int64(node.Value)
	case *ast.StringNode:
		return node.Value
	case *ast.IdentifierNode:
		if v := e.scope.names[node.Value]; v != nil {
			return v
		}
		return e.variables[node.Value]
	}
	if found, isPlace := e.spotAt(node); isPlace {
		return found.at.get()
	}
	var element Value
	if e.element.at.list != nil {
		element = e.element.at.get()
	}
	if pointer, isPointer := node.(*ast.PointerNode); isPointer && pointer.Name == "" {
		return element
	}
	program := e.condition.parts.compile(node, e.drawer.Shape)
	if program == nil {
		return nil
	}
	e.work -= 4 // To start a program costs about as much as to draw that many values.
	e.variables[elementName] = element
	e.variables[e.field.name] = e.fieldPlace().get()
	result, _ := e.meter.evaluate(e.condition, program, e.variables)
	return fromExpr(firstItem(result))
}

// partPrograms holds the programs for parts of a condition, which several draws may ask for at once.
type partPrograms struct{ byNode sync.Map }

// compile gives a program whose result is a list of one value, the part's. It is nil if the part cannot stand alone.
func (p *partPrograms) compile(node ast.Node, s *Shape) *vm.Program {
	known, found := p.byNode.Load(node)
	if !found {
		source := "map([" + elementName + "], " + node.String() + ")"
		known, _ = s.compileWith(source, append(metering(), expr.AllowUndefinedVariables())...)
		p.byNode.Store(node, known)
	}
	program, _ := known.(*vm.Program)
	return program
}
