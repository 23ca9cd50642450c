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
	moves
)

// climb meets any conditions by changing values at random, and keeping each
// change that leaves the field valid and the conditions no further from holding.
// It changes more values at a time for as long as that helps.
func (s *search) climb() {
	const patience = 150
	distance, gap := s.distance()
	batch := [moves]int{1, 1, 1, 1, 1}
	for stale := 0; distance > 0 && stale < patience && s.work > 0; stale++ {
		s.work -= 50 + 3*s.size
		m := move(s.drawer.random.below(int(moves)))
		undo := s.change(m, batch[m], gap)
		after, afterGap := math.Inf(1), 0.0
		if s.valid() == nil {
			after, afterGap = s.distance()
		}
		if after < distance {
			batch[m], stale = int(min(2*int64(batch[m]), s.size)), 0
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
		distance := c.distance(s.scope.names)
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
	d.budget, d.squeezes = new(int64(maxValues)), nil
	if m == moveLowest || m == moveHighest {
		d.Extremes = []Extreme{map[move]Extreme{moveLowest: Lowest, moveHighest: Highest}[m]}
	}
	var places []place
	var olds []Value
	if list, ok := s.field.kind.(*listKind); ok && list.sorted != unsorted {
		whole := place{names: s.scope.names, name: s.field.name}
		places, olds = append(places, whole), append(olds, whole.get())
		whole.set(slices.Clone(items(whole.get())))
	}
	for range count {
		at, k, in := s.somewhere(place{names: s.scope.names, name: s.field.name}, s.field.kind, s.scope)
		places, olds = append(places, at), append(olds, at.get())
		if number, ok := k.(*intKind); ok && m >= moveUp {
			at.set(nudge(number, integer(at.get()), m, gap/float64(count), in))
		} else if v, err := k.draw(d, in); err == nil {
			at.set(v)
		}
	}
	s.tidy()
	return func() {
		for i, at := range slices.Backward(places) {
			at.set(olds[i])
		}
	}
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

// somewhere picks one of the smallest parts of a value that can be drawn alone.
func (s *search) somewhere(at place, k kind, in *scope) (place, kind, *scope) {
	random := s.drawer.random
	pick := func(from place) place {
		list := items(from.get())
		return place{list: list, index: random.below(len(list))}
	}
	if len(items(at.get())) == 0 {
		return at, k, in
	}
	switch k := k.(type) {
	case *listKind:
		if !k.isPermutation {
			return s.somewhere(pick(at), k.of, in)
		}
	case *tableKind:
		if row := pick(at); len(items(row.get())) > 0 {
			return pick(row), k.of, in
		}
	case *graphKind:
		if k.weight != nil && random.below(8) > 0 {
			return place{list: items(pick(at).get()), index: 2}, k.weight, in
		}
	case *repeatKind:
		round, f := record(pick(at).get()), k.each.fields[random.below(len(k.each.fields))]
		return s.somewhere(place{names: round, name: f.name}, f.kind, in.inner(round))
	}
	return at, k, in
}
