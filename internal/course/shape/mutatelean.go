package shape

import (
	"fmt"
	"slices"
	"unicode/utf8"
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

// countLeanings says how many leanings are worth trying for a field. A size or a repeat has none.
func countLeanings(f *field) leaning {
	if _, isRepeat := f.kind.(*repeatKind); isRepeat || isSize(f) {
		return 0
	}
	if graph, isGraph := f.kind.(*graphKind); isGraph && len(graph.weights) == 0 {
		return 0
	}
	a := alphabetOf(f.kind)
	if a == nil {
		return leanMiddle + 1
	}
	if _, isString := f.kind.(*stringKind); isString && len(a.symbols) > mostPaired {
		return leanHighest + 1 // One letter is much like another.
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
	s.block.each(func(f *field) {
		for l := range countLeanings(f) {
			if slices.Contains(s.block.fields, f) {
				outer = append(outer, s.leanWhole(f, l))
			} else {
				inner = append(inner, s.leanWhole(f, l))
			}
		}
	})
	return append(inner, outer...)
}

// eachSequence visits the fields that can lean, and that have more than one position.
func (s *Shape) eachSequence(visit func(*field)) {
	s.block.each(func(f *field) {
		_, isToken := f.kind.(scalar)
		_, isString := f.kind.(*stringKind)
		standsAlone := isToken && !isString && slices.Contains(s.block.fields, f)
		if countLeanings(f) > 0 && !standsAlone {
			visit(f)
		}
	})
}

// partialLeans push one name in a stretch of the input.
func (s *Shape) partialLeans() []Mutation {
	var mutations []Mutation
	s.eachSequence(func(f *field) {
		for l := range countLeanings(f) {
			for _, part := range leanStretches {
				mutations = append(mutations, s.leanPartly(f, part, l))
			}
		}
	})
	return mutations
}

// oddOnesOut make a name the same throughout but for one end, as a lone source in an empty field is.
func (s *Shape) oddOnesOut() []Mutation {
	var mutations []Mutation
	s.eachSequence(func(f *field) {
		count := min(countLeanings(f), mostPaired)
		for _, end := range []leanPart{lastPosition, firstPosition} {
			for usual := range count {
				for odd := range count {
					if odd != usual {
						mutations = append(mutations, s.leanWhole(f, usual).Then(s.leanPartly(f, end, odd)))
					}
				}
			}
		}
	})
	return mutations
}

// nearMatches make all names alike but for one end of one, which may also be shorter than the others.
// No single step leads there: aaab is slow to find in aaaaaaaa, but neither is slow with a random partner.
func (s *Shape) nearMatches() []Mutation {
	var sequences []*field
	s.eachSequence(func(f *field) { sequences = append(sequences, f) })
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
			position, count := v.round, v.rounds
			if items(v.at.get()) != nil {
				position, count = 0, 0
				alone.eachLeaf(v.in, func(place, kind, *scope) { count++ })
			}
			// A list's elements share their bounds, so each leaning is worked out once.
			var values [mostLeanings]Value
			alone.eachLeaf(v.in, func(at place, of kind, in *scope) {
				l := rule(position, count)
				position++
				if word, isString := of.(*stringKind); isString {
					at.set(leanCharacters(word, at.get(), rule))
					return
				}
				if l == leanNowhere {
					return
				}
				if values[l] == nil {
					values[l] = leanedValue(of, l, in, stream)
				}
				if values[l] != nil {
					at.set(values[l])
				}
			})
		})
	}
}

func leanCharacters(k *stringKind, v Value, rule leanRule) string {
	word, _ := v.(string)
	characters := []rune(word)
	for i := range characters {
		if l := rule(i, len(characters)); l != leanNowhere {
			characters[i], _ = utf8.DecodeRuneInString(k.chars.symbols[l.symbol(&k.chars)])
		}
	}
	return string(characters)
}

// leanedValue is a kind's value at a leaning, or nil if it has none.
func leanedValue(of kind, l leaning, in *scope, stream *random) Value {
	if symbol, isSymbol := of.(*symbolKind); isSymbol {
		return symbol.values[l.symbol(&symbol.alphabet)]
	}
	if number, isNumber := of.(*intKind); isNumber {
		return leanedNumber(number, l, in)
	}
	recipe := Recipe{Shape: in.shape, Extremes: []Extreme{Largest}}
	switch l {
	case leanLowest:
		recipe.Extremes = append(recipe.Extremes, Lowest)
	case leanHighest:
		recipe.Extremes = append(recipe.Extremes, Highest)
	default:
	}
	return drawForMutation(of, recipe, in, stream)
}

func leanedNumber(k *intKind, l leaning, in *scope) Value {
	r, err := k.resolve(in)
	if err != nil || r.least > r.most {
		return nil
	}
	switch l {
	case leanLowest:
		return r.least
	case leanHighest:
		return r.most
	default:
		whole := interval{least: r.least, most: r.most}
		return r.least + int64(whole.width()/2)
	}
}
