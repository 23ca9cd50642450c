package shape

import (
	"errors"
	"math"
	"math/bits"
	"slices"
)

// maxValues bounds what one attempt at an input may hold.
const maxValues = 40_000_000

func fullBudget() *int64 { return new(int64(maxValues)) }

var errTooLarge = errors.New("it would hold more than 40 million values; narrow its sizes under random")

// A drawer holds the choices that steer a draw. Copies share its random stream and budget.
type drawer struct {
	Recipe
	random *random
	budget *int64
	// uneven draws sizes on a logarithmic scale, after even draws have failed.
	uneven bool
	// squeezes narrow ranges, to meet a condition.
	squeezes []squeeze
	// sketch, if not nil, names the only lists inside a repeat that are worth drawing.
	sketch map[string]bool
}

// A squeeze keeps the named numbers within width of one end of their ranges.
type squeeze struct {
	paths  []string
	width  uint64
	upward bool
}

// A role is what a number does in an input, which decides the extremes that act on it.
type role int

const (
	// roleValue is an element, or a number in a repeat.
	roleValue role = iota
	// roleOuter is a number that stands by itself.
	roleOuter
	roleSize
	// roleTests is how many tests one input holds.
	roleTests
)

// An interval has both ends included.
type interval struct {
	least, most int64
	uneven      bool
}

func (i interval) width() uint64 { return uint64(i.most) - uint64(i.least) }

func (i *interval) keep(width uint64, upward bool) {
	switch {
	case width >= i.width():
	case upward:
		i.least = i.most - int64(width)
	default:
		i.most = i.least + int64(width)
	}
}

func (d *drawer) without(extremes ...Extreme) *drawer {
	c := *d
	c.Extremes = slices.DeleteFunc(slices.Clone(d.Extremes), func(e Extreme) bool {
		return slices.Contains(extremes, e)
	})
	return &c
}

// plain drops the extremes that fix values.
func (d *drawer) plain() *drawer { return d.without(Smallest, Lowest, Highest, Equal) }

// fork gives a copy its own random stream.
func (d *drawer) fork() *drawer {
	c := *d
	c.random = &random{state: d.random.next()}
	return &c
}

func (d *drawer) left() int64 { return *d.budget }

func (d *drawer) spend(values int64) error {
	if values < 0 {
		return violation("cannot have a length of %d", values)
	}
	*d.budget -= min(values, maxValues+1)
	if *d.budget < 0 {
		return errTooLarge
	}
	return nil
}

// interval is the part of a range to draw from.
func (d *drawer) interval(r resolved, as role) (interval, error) {
	return d.distinctInterval(r, as, 1)
}

// intervalIn is interval for limits that have yet to be worked out.
func (d *drawer) intervalIn(l *limits, s *scope, as role) (interval, error) {
	r, err := l.resolve(s)
	if err != nil {
		return interval{}, err
	}
	return d.interval(r, as)
}

// distinctInterval is interval for count values that must all differ.
func (d *drawer) distinctInterval(r resolved, as role, count uint64) (interval, error) {
	i := interval{least: r.least, most: r.most}
	needed := count - 1
	switch {
	case r.least > r.most:
		return i, violation("has no value from %d to %d", r.least, r.most)
	case i.width() < needed:
		return i, violation("cannot have %d elements that all differ, from %d to %d", count, r.least, r.most)
	}
	for _, s := range d.squeezes {
		if slices.Contains(s.paths, r.path) {
			i.keep(max(s.width, needed), s.upward)
		}
	}
	if as == roleSize || as == roleTests {
		i.uneven = d.uneven
		if d.SizeWidth > 0 {
			i.keep(d.SizeWidth, false)
		}
	} else if d.ValueWidth > 0 {
		i.aroundZero(max(d.ValueWidth, needed))
	}
	switch {
	case d.wantsLeast(as):
		i.keep(needed, false)
	case d.wantsMost(as):
		i.keep(needed, true)
	}
	return i, nil
}

// wantsLeast reports whether an extreme puts numbers of a role at their lower bounds.
func (d *drawer) wantsLeast(as role) bool {
	switch as {
	case roleValue:
		return d.has(Smallest) || d.has(Lowest)
	case roleTests:
		return d.has(Smallest) || d.has(Single)
	default:
		return d.has(Smallest)
	}
}

// wantsMost reports whether an extreme puts numbers of a role at their upper bounds.
func (d *drawer) wantsMost(as role) bool {
	if as == roleValue {
		return d.has(Highest)
	}
	return d.has(Largest)
}

// aroundZero keeps the width+1 numbers that are nearest to zero.
func (i *interval) aroundZero(width uint64) {
	if width >= i.width() || width > math.MaxInt32 {
		return
	}
	i.least = min(max(i.least, -int64(width/2)), i.most-int64(width))
	i.most = i.least + int64(width)
}

func (d *drawer) pick(i interval) int64 {
	width := i.width()
	if i.uneven {
		width >>= d.random.below(bits.Len64(width) + 1)
	}
	return i.least + int64(d.random.upTo(width))
}

// symbols returns what draws indices into an alphabet.
func (d *drawer) symbols(a *alphabet) func() int {
	if weights := d.weights[a.path]; weights != nil {
		return func() int {
			i, _ := slices.BinarySearch(weights, 1+d.random.upTo(weights[len(weights)-1]-1))
			return i
		}
	}
	choices := len(a.symbols)
	switch {
	case d.has(Smallest) || d.has(Lowest):
		return func() int { return 0 }
	case d.has(Highest):
		return func() int { return choices - 1 }
	case d.ValueWidth > 0 && choices > 4:
		choices = min(choices, 2+d.random.below(2))
	}
	if d.Skew == 0 || choices == 1 {
		return func() int { return d.random.below(choices) }
	}
	return func() int {
		if d.random.below(100) < d.Skew {
			return 0
		}
		return 1 + d.random.below(choices-1)
	}
}

// arrange applies the extremes that order a list.
func arrange[T any](d *drawer, list []T, compare func(a, b T) int) {
	switch {
	case d.has(Equal):
		for i := range list {
			list[i] = list[0]
		}
	case d.has(Sorted):
		slices.SortStableFunc(list, compare)
	case d.has(Reversed):
		slices.SortStableFunc(list, func(a, b T) int { return compare(b, a) })
	}
}
