package shape

import (
	"context"
	"errors"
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
	// mostTests, if not 0, is how many tests have been found to fit in one input.
	mostTests int
	// halvings is how often the ranges of sizes are halved, after larger draws have failed.
	halvings int
	// earlier holds the numbers that the attempt has drawn so far, if the recipe asks for ties.
	earlier *[]drawnNumber
	// stop is closed when the draw is no longer wanted.
	stop <-chan struct{}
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
	// atEdges and scattered say that the extremes of those names act on it.
	atEdges, scattered bool
	// isValue says that it is not a size's. decimals is how many of its digits lie behind the point.
	isValue  bool
	decimals int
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

func (d *drawer) copy() *drawer {
	c := *d
	return &c
}

// variantOf picks one of an extreme's forms, counted from 0.
func (d *drawer) variantOf(forms int) int {
	if d.variant > 0 {
		return (d.variant - 1) % forms
	}
	return d.random.below(forms)
}

func (d *drawer) without(extremes ...Extreme) *drawer {
	c := *d
	c.Extremes = slices.DeleteFunc(slices.Clone(d.Extremes), func(e Extreme) bool {
		return slices.Contains(extremes, e)
	})
	return &c
}

// plain drops the extremes that fix values.
func (d *drawer) plain() *drawer {
	c := d.without(Smallest, Lowest, Highest, Equal, Palindrome, Periodic, Nearly, Collisions)
	c.dropLandmarks()
	return c
}

// unnarrowed draws from the whole of every range, for values that have to differ.
func (d *drawer) unnarrowed() *drawer {
	c := d.without(Largest, Wide, Narrow, Edges)
	c.ValueWidth = 0
	c.SizeWidth = 0
	c.dropLandmarks()
	return c
}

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
	select {
	case <-d.stop:
		return context.Canceled
	default:
		return nil
	}
}

// interval is the part of a range to draw from.
func (d *drawer) interval(r resolved, as role) (interval, error) {
	return d.distinctInterval(r, as, 1)
}

// distinctInterval is interval for count values that must all differ.
func (d *drawer) distinctInterval(r resolved, as role, count uint64) (interval, error) {
	i := r.interval()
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
	if d.calls > 0 && r.path == d.Shape.calls.countPath() {
		i.keep(d.calls, false)
		(&drawer{halvings: d.halvings, mostTests: d.mostTests}).limitSize(&i, as)
		i.keep(0, true)
		return i, nil
	}
	if as == roleSize || as == roleTests {
		d.limitSize(&i, as)
	} else {
		i.atEdges = d.has(Edges)
		i.scattered = d.has(Scattered)
		i.isValue = true
		if mark := d.markFor(r.path); mark != nil {
			i.keepAt(mark.in(i), needed)
		} else if d.ValueWidth > 0 {
			i.nearZero(max(d.ValueWidth, needed))
		}
	}
	switch {
	case r.isRangeEnd && (d.has(Wide) || d.has(Narrow)):
	case d.wantsLeast(as) || slices.Contains(d.yielding, r.path):
		i.keep(needed, false)
	case d.wantsMost(as):
		i.keep(needed, true)
	}
	return i, nil
}

// limitSize narrows the choices for a size, or for a number of tests.
func (d *drawer) limitSize(i *interval, as role) {
	const smallTest = 4
	i.uneven = d.uneven
	if d.SizeWidth > 0 {
		i.keep(d.SizeWidth, false)
	}
	i.keep(i.width()>>d.halvings, false)
	if as == roleSize && d.has(Many) {
		i.keep(smallTest, false)
	}
	if as == roleTests && d.mostTests > 0 {
		i.most = max(i.least, min(i.most, int64(d.mostTests)))
	}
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
	switch as {
	case roleValue:
		return d.has(Highest)
	case roleTests:
		return d.has(Largest) || d.has(Many)
	case roleOuter:
		return d.has(Largest) && !d.has(Edges) && !d.has(Scattered) && !d.freesOuter
	default:
		return d.has(Largest)
	}
}

// nearZero keeps the width+1 numbers that are nearest to zero.
func (i *interval) nearZero(width uint64) {
	if width >= i.width() {
		return
	}
	i.least = min(max(i.least, -int64(width/2)), i.most-int64(width))
	i.most = i.least + int64(width)
}

func (d *drawer) pick(i interval) int64 {
	if i.isValue && d.ties > 0 && d.earlier != nil {
		return d.pickTied(i)
	}
	return d.pickAfresh(i)
}

func (d *drawer) pickAfresh(i interval) int64 {
	switch {
	case i.isValue && d.mixesLandmarks:
		return oneOf(d.random, landmarks...).in(i)
	case i.uneven:
		i.keep(d.random.magnitudeUpTo(i.width()), false)
	case i.atEdges:
		i.keep(oneOf[uint64](d.random, 0, 0, 1, i.width()/16), d.random.below(2) == 0)
	case i.scattered:
		i.nearZero(d.random.magnitudeUpTo(i.width()))
	}
	return i.least + int64(d.random.upTo(i.width()))
}

// pickUpTo draws a small number of a role, such as how often a part of a pattern is repeated.
func (d *drawer) pickUpTo(least, most int, as role) int {
	choices, _ := d.interval(resolved{limits: unnamed, least: int64(least), most: int64(most)}, as)
	return int(d.pick(choices))
}

// unnamed stands for the limits of a number that no name in the description has.
var unnamed = &limits{}

// symbols returns what draws indices into an alphabet.
func (d *drawer) symbols(a *alphabet) func() int {
	if weights := d.weights[a.path]; weights != nil {
		return func() int { return d.random.weighted(weights) }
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
