package shape

import (
	"slices"
)

// A rearrangement moves or copies the elements of a list, the rows of a table, the rounds of a repeat
// or the characters of a string.
type rearrangement struct {
	name  string
	apply func(list []Value, compare func(a, b Value) int)
}

var rearrangementKinds = []rearrangement{
	{name: "sorted", apply: slices.SortStableFunc[[]Value]},
	{name: "sorted downwards", apply: sortDownwards},
	{name: "reversed", apply: func(list []Value, _ func(a, b Value) int) { slices.Reverse(list) }},
	{name: "as its first element", apply: copyStart(func(int) int { return 1 })},
	{name: "as its first two elements", apply: copyStart(func(int) int { return 2 })},
	{name: "as its first half", apply: copyStart(func(n int) int { return (n + 1) / 2 })},
	{name: "mirrored", apply: mirrorFirstHalf},
}

func sortDownwards(list []Value, compare func(a, b Value) int) {
	slices.SortStableFunc(list, func(a, b Value) int { return compare(b, a) })
}

// copyStart copies a stretch at the start of a list over all the rest.
func copyStart(lengthFor func(n int) int) func([]Value, func(a, b Value) int) {
	return func(list []Value, _ func(a, b Value) int) {
		length := lengthFor(len(list))
		for i := length; i < len(list); i++ {
			list[i] = deepCopy(list[i-length])
		}
	}
}

func mirrorFirstHalf(list []Value, _ func(a, b Value) int) {
	for i := range len(list) / 2 {
		list[len(list)-1-i] = deepCopy(list[i])
	}
}

func (s *Shape) rearrangements() []Mutation {
	var mutations []Mutation
	for _, f := range s.block.all() {
		if !f.kind.traits().isSequence {
			continue
		}
		for _, r := range rearrangementKinds {
			mutations = append(mutations, s.mutation(f.path+" "+r.name, r.step(f)))
		}
	}
	return mutations
}

func (r rearrangement) step(f *field) mutationStep {
	compare := compareValues
	if repeat := f.repeat(); repeat != nil {
		key := repeat.each.fields[0].name
		compare = func(a, b Value) int { return compareValues(record(a)[key], record(b)[key]) }
	}
	return func(top *scope, _ *random) {
		eachValueOf(f, top, func(v fieldValue) {
			if word, isString := v.at.get().(string); isString {
				v.at.set(r.applyToWord(word))
			} else {
				r.apply(items(v.at.get()), compare)
			}
		})
	}
}

func (r rearrangement) applyToWord(word string) string {
	var list []Value
	for _, c := range word {
		list = append(list, int64(c))
	}
	r.apply(list, compareValues)
	characters := make([]rune, len(list))
	for i, c := range list {
		characters[i] = rune(integer(c))
	}
	return string(characters)
}

// halvings shorten one length at a time. A pattern as long as its text has only one place to be tried at.
func (s *Shape) halvings() []Mutation {
	var mutations []Mutation
	for _, f := range s.block.fields {
		if isSize(f) || s.lengthFieldOf(f) == f {
			mutations = append(mutations, s.halve(f))
		}
	}
	return mutations
}

// lengthFieldOf finds the field to cut so that a list or a string gets shorter: its size, or else itself.
// It is nil for any other kind, and inside a repeat.
func (s *Shape) lengthFieldOf(f *field) *field {
	length := f.kind.traits().length
	if length == nil || f.repeat() != nil || !slices.Contains(s.block.fields, f) {
		return nil
	}
	if length.single() {
		return s.field(length.low.bare())
	}
	return f
}

// halve cuts the middle out of a length, and so keeps both ends.
func (s *Shape) halve(f *field) Mutation {
	return s.mutation(f.path+" halved", func(top *scope, _ *random) {
		// Cutting relies on the lengths and the nodes being right.
		if s.block.check(top) == nil {
			s.block.reduce(top, f, top.names[f.name], 0.5)
		}
	})
}
