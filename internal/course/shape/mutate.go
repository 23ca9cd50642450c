package shape

import (
	"slices"
)

// A Mutation changes the character of an input, for a search that climbs towards a costly one.
// It knows the description and no particular problem, and it applies to an input of any size.
type Mutation struct {
	// Name says what it does.
	Name  string
	shape *Shape
	steps []mutationStep
}

// A mutationStep changes an input in place. It may leave it invalid.
type mutationStep func(top *scope, stream *random)

func (s *Shape) mutation(name string, step mutationStep) Mutation {
	return Mutation{Name: name, shape: s, steps: []mutationStep{step}}
}

// Then is one mutation followed by another. The input need not be valid between them.
func (m Mutation) Then(next Mutation) Mutation {
	return Mutation{
		Name:  m.Name + ", then " + next.Name,
		shape: m.shape,
		steps: slices.Concat(m.steps, next.steps),
	}
}

// Apply returns a changed copy of a valid input, or nil if that would not be valid.
func (m Mutation) Apply(input Input, seed Seed) Input {
	top := m.shape.newScope(record(deepCopy(input)), nil)
	stream := &random{state: uint64(seed)}
	for _, step := range m.steps {
		step(top, stream)
	}
	// Raising i in `j: i..n` leaves j behind.
	m.shape.block.repair(top)
	if m.shape.Check(top.names) != nil {
		return nil
	}
	return top.names
}

// Mutations lists the mutations of a description. Those that most often make a program slow come first.
func (s *Shape) Mutations() []Mutation {
	return slices.Concat(
		s.wholeLeans(),
		s.nearMatches(),
		s.oddOnesOut(),
		s.rearrangements(),
		s.halvings(),
		s.partialLeans(),
		s.fieldRedraws(),
	)
}

// Combine joins two to four mutations that the seed picks. Some inputs are slow only after all of several changes.
func Combine(mutations []Mutation, seed Seed) Mutation {
	stream := &random{state: uint64(seed)}
	combined := oneOf(stream, mutations...)
	for range 1 + stream.below(3) {
		combined = combined.Then(oneOf(stream, mutations...))
	}
	return combined
}

// A fieldValue is one of a field's values. A field inside a repeat has one in each round.
type fieldValue struct {
	at place
	in *scope
	// round counts from 0 in the innermost repeat. Outside any, it is the only one.
	round, rounds int
}

// eachValueOf visits the values of one field.
func eachValueOf(target *field, top *scope, visit func(fieldValue)) {
	holders := slices.DeleteFunc(top.shape.block.all(), func(f *field) bool {
		return f.repeat() == nil || !slices.Contains(f.repeat().each.all(), target)
	})
	var descend func(b block, in *scope, round, rounds int)
	descend = func(b block, in *scope, round, rounds int) {
		for f := range b.present(in.names) {
			v := in.names[f.name]
			if f == target {
				at := place{names: in.names, name: f.name}
				visit(fieldValue{at: at, in: in, round: round, rounds: rounds})
			}
			repeat := f.repeat()
			if repeat == nil || !slices.Contains(holders, f) {
				continue
			}
			for i, round := range repeat.over(items(v), in).scopes() {
				descend(repeat.each, round, i, len(items(v)))
			}
		}
	}
	descend(top.shape.block, top, 0, 1)
}
