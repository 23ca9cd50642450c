package shape

import (
	"math"
	"slices"
)

// A place is where one value is stored: in a list, or under a name.
type place struct {
	list  []Value
	index int
	names Input
	name  string
}

func (p place) get() Value {
	if p.names != nil {
		return p.names[p.name]
	}
	return p.list[p.index]
}

func (p place) set(v Value) {
	if p.names != nil {
		p.names[p.name] = v
	} else {
		p.list[p.index] = v
	}
}

// A move is one way to change values.
type move int

const (
	moveRandom move = iota
	moveLowest
	moveHighest
	moveUp
	moveDown
	moveCount
)

// climb meets any conditions by changing values at random, and keeping each
// change that leaves the field valid and the conditions no further from holding.
// It changes more values at a time for as long as that helps.
func (s *search) climb() {
	const patience = 150
	distance, gap := s.distance()
	batch := [moveCount]int{1, 1, 1, 1, 1}
	for stale := 0; distance > 0 && stale < patience && s.mayImprove(); stale++ {
		s.work -= 50 + 3*s.size
		m := move(s.drawer.random.below(int(moveCount)))
		undo := s.change(m, batch[m], gap)
		after, afterGap := math.Inf(1), 0.0
		if s.valid() == nil {
			after, afterGap = s.distance()
		}
		if after < distance {
			batch[m] = int(min(2*int64(batch[m]), s.size))
			stale = 0
		} else {
			batch[m] = max(1, batch[m]/4)
		}
		if after <= distance {
			distance, gap = after, afterGap
		} else {
			undo()
		}
	}
}

// distance sums the conditions' distances, and gives the size of the first one's gap.
func (s *search) distance() (total, gap float64) {
	for _, c := range s.conditions {
		distance := c.distance(s.scope.names, s.meter)
		if total == 0 {
			gap = distance - 1
		}
		total += distance
	}
	return total, gap
}

// change moves count values, and returns what puts them back.
func (s *search) change(m move, count int, gap float64) (undo func()) {
	d := s.drawer.plain().without(Largest)
	d.budget = fullBudget()
	d.squeezes = nil
	if extreme, has := map[move]Extreme{moveLowest: Lowest, moveHighest: Highest}[m]; has {
		d.Extremes = []Extreme{extreme}
	}
	var history []savedValue
	if list, ok := s.field.kind.(*listKind); ok && list.sorted != unsorted {
		// Sorting will move the elements about, so the changes are made to a copy.
		whole := s.fieldPlace()
		history = append(history, savedValue{whole, whole.get()})
		whole.set(slices.Clone(items(whole.get())))
	}
	isNudge := m == moveUp || m == moveDown
	for range count {
		at, k, in := randomPart(s.fieldPlace(), s.field.kind, s.scope, s.drawer.random)
		history = append(history, savedValue{at, at.get()})
		if number, ok := k.(*intKind); ok && isNudge {
			at.set(nudge(number, integer(at.get()), m, gap/float64(count), in))
		} else if v, err := k.draw(d, in); err == nil {
			at.set(v)
		}
	}
	s.sortField()
	s.conformField()
	return func() {
		for _, saved := range slices.Backward(history) {
			saved.at.set(saved.value)
		}
		s.conformField()
	}
}

// A savedValue is what a place held before it was changed.
type savedValue struct {
	at    place
	value Value
}

// A roundKind draws one round of a repeat whole, since a command's word cannot change without its values.
type roundKind struct {
	*repeatKind
	rounds *run
	index  int
}

func (k roundKind) draw(d *drawer, _ *scope) (Value, error) {
	return k.drawRound(d, k.rounds, k.index, nil)
}

// nudge moves a number by about step, within its bounds.
func nudge(k *intKind, n int64, m move, step float64, s *scope) int64 {
	r, err := k.resolve(s)
	if err != nil || n < r.least || n > r.most {
		return n
	}
	by := uint64(max(1, min(step, 1<<62)))
	if m == moveUp {
		return n + int64(min(by, interval{least: n, most: r.most}.width()))
	}
	return n - int64(min(by, interval{least: r.least, most: n}.width()))
}

// randomPart picks one of the smallest parts of a value that can be drawn alone.
func randomPart(at place, of kind, in *scope, r *random) (place, kind, *scope) {
	if whole, ok := of.(container); ok && len(items(at.get())) > 0 {
		return whole.randomPart(at, in, r)
	}
	return at, of, in
}

// pick is a random element of the list at p, which must not be empty.
func (p place) pick(r *random) place {
	list := items(p.get())
	return place{list: list, index: r.below(len(list))}
}

// conformField sets the cells that are not free, if the field is a table.
func (s *search) conformField() {
	if table, isTable := s.field.kind.(*tableKind); isTable {
		table.conform(s.fieldPlace().get())
	}
}
