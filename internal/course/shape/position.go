package shape

import (
	"iter"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A sequence is the rounds of a repeat or the elements of a list, whose bounds may depend on their positions.
type sequence struct {
	// indexName is what formulas call the position, counted from 1. It may be "".
	indexName string
	// elementName is a list's own name, by which previous() finds an element. It is "" for a repeat.
	elementName string
	// roundNames are the names in a repeat's rounds.
	roundNames []string
	// order, if not nil, is the guarantee that a repeat's commands keep.
	order *commandOrder
}

// has reports whether previous(name, …) speaks of this sequence.
func (q *sequence) has(name string) bool {
	return name == q.elementName || slices.Contains(q.roundNames, name)
}

// A run is one pass over a sequence's value.
type run struct {
	*sequence
	outer *scope
	// list holds the rounds or elements, at least up to the one in hand.
	list []Value
	// count is how many there will be, if they are being drawn.
	count int

	// inHand is the scope of one position. Each takes the place of the last, which saves making millions.
	inHand scope

	// change is what the first tallied rounds do to the number of items held.
	tallied int
	change  int64
}

func (q *sequence) over(list []Value, outer *scope) *run {
	return &run{sequence: q, outer: outer, list: list, count: len(list)}
}

// scopeWith is the scope of position i, which has these names of its own. It holds until the next call.
func (r *run) scopeWith(i int, names Input) *scope {
	r.inHand = scope{names: names, parent: r.outer, walk: r.outer.walk, run: r, index: i}
	return &r.inHand
}

func (r *run) scopeAt(i int) *scope { return r.scopeWith(i, record(r.list[i])) }

// scopes gives each position with its scope.
func (r *run) scopes() iter.Seq2[int, *scope] {
	return func(yield func(int, *scope) bool) {
		for i := range r.list {
			if !yield(i, r.scopeAt(i)) {
				return
			}
		}
	}
}

// previous is the number that a name had in the round or the element before, if there was one.
func (s *scope) previous(name string) (int64, bool) {
	for ; s != nil; s = s.parent {
		if s.run == nil || !s.run.has(name) {
			continue
		}
		if s.index == 0 || s.index > len(s.run.list) {
			return 0, false
		}
		v := s.run.list[s.index-1]
		if s.run.elementName == "" {
			v = record(v)[name]
		}
		n, isNumber := v.(int64)
		return n, isNumber
	}
	return 0, false
}

// A backReference is a use of previous() whose name has yet to be found.
type backReference struct {
	name string
	at   document.Node
}

// enter makes the declarer for what a sequence holds. index is the sequence's `index:`, and may be absent.
func (d *declarer) enter(q *sequence, index document.Node) (*declarer, error) {
	inner := *d
	inner.before = slices.Clone(d.before)
	inner.commandValues = nil
	if !index.Present() {
		return &inner, nil
	}
	name, err := index.Text()
	if err != nil {
		return nil, err
	}
	if err := d.checkName(name, index); err != nil {
		return nil, err
	}
	q.indexName = name
	inner.before = append(inner.before, &field{name: name, kind: &intKind{}})
	return &inner, nil
}

// leave settles the uses of previous() that speak of a sequence.
func (d *declarer) leave(q *sequence) {
	*d.backReferences = slices.DeleteFunc(*d.backReferences, func(r backReference) bool { return q.has(r.name) })
}

func (d *declarer) checkBackReferences() error {
	if len(*d.backReferences) == 0 {
		return nil
	}
	first := (*d.backReferences)[0]
	return first.at.Errorf(
		"previous() takes an int of the repeat that it stands in, or the name of its own list, and %s is neither",
		text.Clip(first.name, 30))
}

// varies reports a range that may differ from one round or element to the next.
func (q *sequence) varies(r span) bool {
	own := append([]string{q.indexName}, q.roundNames...)
	usesLength := strings.Contains(r.String(), "len(") && q.elementName == ""
	return usesLength || r.low.usesRounds() || r.high.usesRounds() || r.low.usesAny(own) || r.high.usesAny(own)
}
