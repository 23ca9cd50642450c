package shape

import (
	"fmt"
	"slices"
)

// A leaning is a value that a name can be pushed to. For a number those are its lower bound, its upper bound
// and the middle of its range. For a symbol they are the first, the last, and then each of those between.
type leaning int

const (
	// leanNowhere leaves a value as it is.
	leanNowhere leaning = iota - 1
	leanLowest
	leanHighest
	leanMiddle
)

const (
	// mostLeanings bounds the words of a choice that are tried alone.
	mostLeanings = 16
	// mostPaired bounds the leanings that are tried in pairs.
	mostPaired = 4
)

func (l leaning) String() string {
	switch l {
	case leanLowest:
		return "lowest"
	case leanHighest:
		return "highest"
	default:
		return fmt.Sprint("middle ", int(l-leanHighest))
	}
}

// symbol is the leaning's index in an alphabet.
func (l leaning) symbol(a *alphabet) int {
	last := len(a.symbols) - 1
	switch l {
	case leanLowest:
		return 0
	case leanHighest:
		return last
	default:
		return min(int(l-leanHighest), last)
	}
}

// numberLeanings is how many leanings a range has.
const numberLeanings = leanMiddle + 1

// leanings is how many of the symbols are worth trying. Without an alphabet, values lean as numbers do.
func (a *alphabet) leanings() leaning {
	if a == nil {
		return numberLeanings
	}
	return leaning(min(len(a.symbols), mostLeanings))
}

// A leanRule gives the leaning for position i of n: an element, a character, or the round of a lone value.
type leanRule func(i, n int) leaning

func leanEverywhere(l leaning) leanRule { return func(int, int) leaning { return l } }

// A leanPart is some of the positions.
type leanPart struct {
	name  string
	holds func(i, n int) bool
}

var (
	firstPosition = leanPart{name: "first", holds: func(i, _ int) bool { return i == 0 }}
	lastPosition  = leanPart{name: "last", holds: func(i, n int) bool { return i == n-1 }}
	leanStretches = []leanPart{
		{name: "first half", holds: func(i, n int) bool { return i < n/2 }},
		{name: "second half", holds: func(i, n int) bool { return i >= n/2 }},
		{name: "every other", holds: func(i, _ int) bool { return i%2 == 1 }},
	}
)

func (s *Shape) leanWhole(f *field, l leaning) Mutation {
	return s.mutation(fmt.Sprintf("%s all %s", f.path, l), leanStep(f, leanEverywhere(l)))
}

func (s *Shape) leanPartly(f *field, part leanPart, l leaning) Mutation {
	rule := func(i, n int) leaning {
		if part.holds(i, n) {
			return l
		}
		return leanNowhere
	}
	return s.mutation(fmt.Sprintf("%s %s %s", f.path, part.name, l), leanStep(f, rule))
}

// wholeLeans push one name at a time. The names in repeats come first, since they say what a program has to do.
func (s *Shape) wholeLeans() []Mutation {
	var inner, outer []Mutation
	for _, f := range s.block.all() {
		for l := range f.kind.traits().leanings {
			if slices.Contains(s.block.fields, f) {
				outer = append(outer, s.leanWhole(f, l))
			} else {
				inner = append(inner, s.leanWhole(f, l))
			}
		}
	}
	return append(inner, outer...)
}

// sequences lists the fields that can lean, and that have more than one position.
func (s *Shape) sequences() []*field {
	return slices.DeleteFunc(s.block.all(), func(f *field) bool {
		t := f.kind.traits()
		return t.leanings == 0 || !t.isSequence && slices.Contains(s.block.fields, f)
	})
}

// partialLeans push one name in a stretch of the input.
func (s *Shape) partialLeans() []Mutation {
	var mutations []Mutation
	for _, f := range s.sequences() {
		for l := range f.kind.traits().leanings {
			for _, part := range leanStretches {
				mutations = append(mutations, s.leanPartly(f, part, l))
			}
		}
	}
	return mutations
}

// oddOnesOut make a name the same throughout but for one end, as a lone source in an empty field is.
func (s *Shape) oddOnesOut() []Mutation {
	var mutations []Mutation
	for _, f := range s.sequences() {
		count := min(f.kind.traits().leanings, mostPaired)
		for _, end := range []leanPart{lastPosition, firstPosition} {
			for usual := range count {
				for odd := range count {
					if odd != usual {
						mutations = append(mutations, s.leanWhole(f, usual).Then(s.leanPartly(f, end, odd)))
					}
				}
			}
		}
	}
	return mutations
}

// nearMatches make all names alike but for one end of one, which may also be shorter than the others.
// No single step leads there: aaab is slow to find in aaaaaaaa, but neither is slow with a random partner.
func (s *Shape) nearMatches() []Mutation {
	sequences := s.sequences()
	if len(sequences) < 2 {
		return nil
	}
	alike := s.mutation("everything lowest", func(top *scope, stream *random) {
		for _, f := range sequences {
			leanStep(f, leanEverywhere(leanLowest))(top, stream)
		}
	})
	var mutations []Mutation
	for _, f := range sequences {
		for _, end := range []leanPart{lastPosition, firstPosition} {
			nearMatch := alike.Then(s.leanPartly(f, end, leanHighest))
			mutations = append(mutations, nearMatch)
			if shortener := s.lengthFieldOf(f); shortener != nil {
				mutations = append(mutations, nearMatch.Then(s.halve(shortener)))
			}
		}
	}
	return mutations
}

// leanStep sets a field's values by a rule.
func leanStep(f *field, rule leanRule) mutationStep {
	alone := block{fields: []*field{f}}
	return func(top *scope, stream *random) {
		eachValueOf(f, top, func(v fieldValue) {
			how := &leaner{rule: rule, position: v.round, count: v.rounds, stream: stream}
			if items(v.at.get()) != nil {
				how.position, how.count = 0, 0
				alone.eachLeaf(v.in, func(place, scalar, *scope) { how.count++ })
			}
			alone.eachLeaf(v.in, func(at place, of scalar, in *scope) {
				of.lean(at, how, in)
				how.position++
			})
		})
	}
}

// A leaner applies a rule to the leaves of one value, in order.
type leaner struct {
	rule            leanRule
	position, count int
	stream          *random
	// values holds each leaning's value. A list's elements share their bounds, so it is worked out once.
	values [mostLeanings]Value
}

// set gives a leaf the value of its position's leaning. valueOf may give nil, which leaves the leaf as it is.
func (how *leaner) set(at place, valueOf func(leaning) Value) {
	l := how.rule(how.position, how.count)
	if l == leanNowhere {
		return
	}
	if how.values[l] == nil {
		how.values[l] = valueOf(l)
	}
	if how.values[l] != nil {
		at.set(how.values[l])
	}
}

// draw is set for a kind whose bounds only a draw can find.
func (how *leaner) draw(at place, of kind, in *scope) {
	how.set(at, func(l leaning) Value {
		recipe := Recipe{Shape: in.shape, Extremes: []Extreme{Largest}}
		if l <= leanHighest {
			recipe.Extremes = append(recipe.Extremes, []Extreme{leanLowest: Lowest, leanHighest: Highest}[l])
		}
		return drawForMutation(of, recipe, in, how.stream)
	})
}
