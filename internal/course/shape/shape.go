// Package shape is a problem's description of its input, from the manifest's
// `input:` and `require:`. One model reads, validates, writes, draws and shrinks.
//
//	input:
//	  - n: {int: 1..1000}
//	  - a: {list: n, of: {int: 0..9}}
//	require:
//	  - sum(a) > 0
//
// An Input holds a value for each name. Each kind of value implements the kind
// interface, which is in kind.go.
package shape

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"gavel/internal/course/value"
)

// Value is an int64, a float64, a string, a []Value or an Input.
type Value = value.Value

// Input maps the names of a description, or of one round of a repeat, to their values.
type Input = map[string]Value

// Shape is a whole description.
type Shape struct {
	block      block
	conditions []*condition
	function   *value.Signature
	// calls is nil unless the function has methods. barred names those that may not be called.
	calls  *callList
	barred []string
	// narrowed holds further bounds by path, such as a group's.
	narrowed map[string][]span
}

// A block is the entries of `input:` or of a repeat's `each:`.
type block struct {
	lines [][]*field
	// fields are the same, in one list.
	fields []*field
}

type field struct {
	name string
	// path is the name with those of the repeats around it: cases.n.
	path string
	kind kind
	// sees lists the names that come before it.
	sees []string
	// onlyWith is nil unless the field is one of a command's values.
	onlyWith *alternative
}

// number is the field's kind if that is a whole number, and otherwise nil.
func (f *field) number() *intKind {
	number, _ := f.kind.(*intKind)
	return number
}

// repeat is the field's kind if that is a repeat, and otherwise nil.
func (f *field) repeat() *repeatKind {
	repeat, _ := f.kind.(*repeatKind)
	return repeat
}

// present gives the fields that a round has, which its command's word decides as soon as that is among the names.
func (b block) present(names Input) iter.Seq[*field] {
	return func(yield func(*field) bool) {
		for _, f := range b.fields {
			if f.isIn(names) && !yield(f) {
				return
			}
		}
	}
}

// widest is about the most fields that one round has.
func (b block) widest() int {
	always, longest := 0, 0
	byWord := map[alternative]int{}
	for _, f := range b.fields {
		if f.onlyWith == nil {
			always++
			continue
		}
		byWord[*f.onlyWith]++
		longest = max(longest, byWord[*f.onlyWith])
	}
	return always + longest
}

// A scope holds the names that an expression can see, and what the walk over them needs.
type scope struct {
	names  Input
	parent *scope
	*walk
	// run, if not nil, is the sequence of which this is the round or the element at index.
	run   *run
	index int
}

// A walk is one pass over an input.
type walk struct {
	shape *Shape
	// reached, if not nil, collects the bounds that values touch.
	reached Reached
}

func (s *Shape) newScope(names Input, reached Reached) *scope {
	return &scope{names: names, walk: &walk{shape: s, reached: reached}}
}

func (s *scope) lookup(name string) (Value, bool) {
	for ; s != nil; s = s.parent {
		if v, ok := s.names[name]; ok {
			return v, true
		}
		if s.run != nil && name != "" && name == s.run.indexName {
			return int64(s.index + 1), true
		}
	}
	return nil, false
}

// Violation says how an input breaks its description.
type Violation struct {
	// Line is the input's line, or 0 for a condition on the whole.
	Line int
	// Name is the value's name and indices, such as a[3].
	Name  string
	Cause string
	// row is how many lines into its field the value lies.
	row int
}

func (v *Violation) Error() string {
	if v.Name == "" {
		return v.Cause
	}
	return v.Name + " " + v.Cause
}

func violation(format string, args ...any) error {
	return &Violation{Cause: fmt.Sprintf(format, args...)}
}

// within places a violation inside a value that has a name or an index, rows lines further down.
func within(err error, name string, rows int) error {
	if v, ok := errors.AsType[*Violation](err); ok {
		v.Name = name + v.Name
		v.row += rows
	}
	return err
}

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// items views a value as a list. Values are made by this package, so they have the type that their kind says.
func items(v Value) []Value {
	list, _ := v.([]Value)
	return list
}

func integer(v Value) int64 {
	n, _ := v.(int64)
	return n
}

func stringOf(v Value) string {
	s, _ := v.(string)
	return s
}

func record(v Value) Input {
	names, _ := v.(Input)
	return names
}

// Check says how an input breaks the description, if it does.
func (s *Shape) Check(input Input) error { return s.checkWith(input, newMeter(context.Background())) }

func (s *Shape) checkWith(input Input, m *meter) error {
	top := s.newScope(input, nil)
	if err := s.block.check(top); err != nil {
		return err
	}
	return s.checkConditions(input, m)
}

func (b block) check(s *scope) error {
	for f := range b.present(s.names) {
		if err := f.kind.check(s.names[f.name], s); err != nil {
			return within(err, f.name, 0)
		}
	}
	return nil
}

// all lists every field, also those inside repeats.
func (b block) all() (fields []*field) {
	for _, f := range b.fields {
		fields = append(fields, f)
		if inner := f.repeat(); inner != nil {
			fields = append(fields, inner.each.all()...)
		}
	}
	return fields
}

func (s *Shape) paths() (paths []string) {
	for _, f := range s.block.all() {
		paths = append(paths, f.path)
	}
	return paths
}

func (s *Shape) field(path string) *field {
	for _, f := range slices.Backward(s.block.all()) {
		if f.path == path {
			return f
		}
	}
	return nil
}

func (s *Shape) clone() *Shape {
	c := *s
	c.conditions = slices.Clone(s.conditions)
	c.narrowed = map[string][]span{}
	maps.Copy(c.narrowed, s.narrowed)
	return &c
}
