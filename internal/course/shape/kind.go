package shape

import "gavel/internal/course/value"

// A kind is one kind of value. Each is also a scalar or a container, and has a row in declarations.
// Its methods get the scope that holds the names before it.
type kind interface {
	traits() traits
	// read takes a value's text. It checks only what it must to find the value's end.
	read(r *reader, s *scope) (Value, error)
	// write appends the text. Only a kind that takes whole lines ends them.
	write(out []byte, v Value) []byte
	// check says how a value breaks the description, if it does.
	check(v Value, s *scope) error
	draw(d *drawer, s *scope) (Value, error)

	// count adds up a value's elements by their unit, such as "cell".
	count(v Value, counts map[string]int64)
	// cut removes the positions that c names from each of the value's lengths that has c's size.
	cut(v Value, c cut, s *scope) Value
	// repair makes a value fit again after an edit elsewhere, as far as that needs no choice.
	repair(at place, s *scope)

	// fits says why a function's parameter of type t cannot hold such values, if it cannot.
	fits(t value.Type) error
	// measure reports each size of the kind, with how large it is in v, which may be nil.
	measure(v Value, report func(size formula, actual int))
	// toArgument and fromArgument convert between the kind's values and a function's arguments.
	toArgument(v Value, t value.Type) Value
	fromArgument(v Value) (Value, error)
}

// A scalar is a kind that has no parts. Its bounds are worked out once for a whole list.
type scalar interface {
	kind
	// checker returns what checks values in a scope.
	checker(s *scope) (func(Value) error, error)
	// sampler returns what draws values in a scope.
	sampler(d *drawer, s *scope) (func() Value, error)
	// simpler lists values to shrink v to, the simplest first.
	simpler(v Value, s *scope) []Value
	// lean mutates a value towards an end or the middle of its range.
	lean(at place, how *leaner, s *scope)
}

// A container is a kind whose values hold those of other kinds.
type container interface {
	kind
	// eachPart visits the values directly inside v that can change by themselves.
	eachPart(v Value, s *scope, visit partVisitor)
	// randomPart picks one of the smallest parts that can be drawn alone. The value is not empty.
	randomPart(at place, s *scope, r *random) (place, kind, *scope)
}

// A partVisitor is given one value of an input, with its kind and the scope of its bounds.
type partVisitor func(at place, of kind, in *scope)

// traits are what other code may know of a kind. Each is zero where it does not apply.
type traits struct {
	// values is the range that `random:` narrows: a number's own, a string's length, a list's elements',
	// an edge's first weight's or a number of rounds.
	values *limits
	// length is the range of a list's, a string's or a repeat's length.
	length *limits
	// element is the kind of a list's or a table's elements.
	element kind
	// alphabet holds the symbols of the kind or of its elements, and choice is set if those are a choice's words.
	alphabet *alphabet
	choice   *symbolKind
	// takesLines says that it is written as whole lines, and endsLine that nothing can follow it on its line.
	takesLines, endsLine bool
	// isSequence says that a value has positions, which a mutation can rearrange.
	isSequence bool
	// leanings is how many leanings are worth trying.
	leanings leaning
	// isAlwaysValid says that a drawn value needs no check, which would take a third of the time.
	isAlwaysValid bool
}

// scalarDefaults are the methods of a scalar that has no length, and that a function takes as it is.
type scalarDefaults struct{}

func (scalarDefaults) count(Value, map[string]int64)      {}
func (scalarDefaults) cut(v Value, _ cut, _ *scope) Value { return v }
func (scalarDefaults) repair(place, *scope)               {}
func (scalarDefaults) measure(Value, func(formula, int))  {}

func (scalarDefaults) toArgument(v Value, t value.Type) Value {
	if t.Base == value.Bool {
		return integer(v) != 0
	}
	return v
}

func (scalarDefaults) fromArgument(v Value) (Value, error) { //nolint:unparam // It is a method of kind.
	switch v {
	case true:
		return int64(1), nil
	case false:
		return int64(0), nil
	}
	return v, nil
}

func checkOne(k scalar, v Value, s *scope) error {
	check, err := k.checker(s)
	if err != nil {
		return err
	}
	return check(v)
}

func drawOne(k scalar, d *drawer, s *scope) (Value, error) {
	sample, err := k.sampler(d, s)
	if err != nil {
		return nil, err
	}
	return sample(), nil
}

// sequenceOf gives the traits that a list or a table takes from its elements.
func sequenceOf(element kind) traits {
	inner := element.traits()
	return traits{
		values:     inner.values,
		element:    element,
		alphabet:   inner.alphabet,
		choice:     inner.choice,
		isSequence: true,
		leanings:   inner.alphabet.leanings(),
	}
}
