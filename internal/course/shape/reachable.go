package shape

import (
	"context"
	"math"
	"slices"
	"strings"
)

const (
	// nearEnough is the share of what can be reached from which a size counts as reached.
	nearEnough = 0.95
	// reachWork is how many values the search for one size may make. After that, what it has found stands.
	reachWork = 10_000_000
)

// Reach is how large one size gets in some inputs, and how large it could.
type Reach struct {
	// Name is the path of a number or a string, or len(PATH) for another length.
	Name    string
	Largest int64
	// Bound is the most that its range allows.
	Bound int64
	// Reachable is the most that the whole description is known to allow.
	Reachable int64
}

// IsReached reports whether the inputs come within a few percent of what can be reached.
func (r Reach) IsReached() bool { return float64(r.Largest) >= nearEnough*float64(r.Reachable) }

// Reaches measures each size: a number that a length rests on, or a length that is free to vary.
// narrowings are the descriptions that the inputs must meet one of. With none, that is s itself.
func (s *Shape) Reaches(ctx context.Context, reached Reached, narrowings []*Shape) []Reach {
	if len(narrowings) == 0 {
		narrowings = []*Shape{s}
	}
	var reaches []Reach
	for _, size := range s.sizeRanges() {
		largest := reached.of(size.path).Largest
		r := Reach{Name: size.path, Largest: largest, Bound: max(largest, s.boundOf(size)), Reachable: largest}
		for _, narrowed := range narrowings {
			search := reachSearch{ctx: ctx, shape: narrowed, target: size.path, best: r.Reachable, work: reachWork}
			r.Reachable = search.run(r.Bound)
		}
		reaches = append(reaches, r)
	}
	return reaches
}

// sizeRanges lists the ranges of the sizes that can vary.
func (s *Shape) sizeRanges() []*limits {
	var ranges []*limits
	for _, f := range s.block.all() {
		if isSize(f) {
			ranges = append(ranges, &f.number().limits)
		}
		for k := f.kind; k != nil; k = k.traits().element {
			if length := k.traits().length; length != nil {
				ranges = append(ranges, length)
			}
		}
	}
	return slices.DeleteFunc(ranges, func(l *limits) bool { return l.single() })
}

// boundOf works out a size's upper bound, which may rest on other numbers.
func (s *Shape) boundOf(size *limits) int64 {
	if size.high.isConstant() {
		return size.high.constant
	}
	var bound int64
	for _, setting := range s.settings(size.path) {
		m := newMockup(s, size.path, math.MaxInt64, setting)
		m.build()
		bound = max(bound, m.targetBound)
	}
	return bound
}

// settings lists the ways to set the numbers other than the target: all alike, or all but one.
func (s *Shape) settings(target string) []setting {
	var paths []string
	for _, f := range s.block.all() {
		if number := f.number(); number != nil && !number.isSize {
			paths = append(paths, number.path)
		}
	}
	for _, size := range s.sizeRanges() {
		paths = append(paths, size.path)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == target })

	leans := []lean{atLeast, alongTarget, atMost}
	var all []setting
	for _, usual := range leans {
		all = append(all, setting{usual: usual})
	}
	for _, path := range paths {
		for _, usual := range leans {
			for _, other := range leans {
				if other != usual {
					all = append(all, setting{usual: usual, exception: path, other: other})
				}
			}
		}
	}
	return all
}

// A reachSearch looks for the mockup in which one size is largest. It may miss that one,
// and then asks too little of the cases, which is better than asking the impossible.
type reachSearch struct {
	ctx    context.Context
	shape  *Shape
	target string
	best   int64
	work   int64
}

func (r *reachSearch) run(bound int64) int64 {
	for _, setting := range r.shape.settings(r.target) {
		if r.best >= bound || r.ctx.Err() != nil {
			break
		}
		r.raise(setting, bound)
	}
	return r.best
}

// raise tries the bound itself, and then bisects between that and the best so far.
func (r *reachSearch) raise(setting setting, bound int64) {
	good := r.best
	bad := bound
	// Most settings gain nothing, and one small step shows that at little cost.
	if r.try(setting, bound) || !r.try(setting, good+1) {
		return
	}
	for bad-good > 1 {
		middle := good + min((bad-good)/2, good+1)
		if r.try(setting, middle) {
			good = middle
		} else {
			bad = middle
		}
	}
}

// try reports whether the target can be as large as wanted.
func (r *reachSearch) try(setting setting, wanted int64) bool {
	for step := range r.neighbours() {
		if r.work <= 0 {
			return false
		}
		m := newMockup(r.shape, r.target, wanted+min(step, math.MaxInt64-wanted), setting)
		m.room = r.work
		possible := m.build() && m.meetsConditions(r.ctx)
		r.work -= 1 + m.made
		if possible {
			r.best = max(r.best, m.targetValue)
			return m.targetValue >= wanted
		}
	}
	return false
}

// neighbours is how many numbers in a row to try, since a condition such as n % 2 == 0 leaves gaps.
func (r *reachSearch) neighbours() int64 {
	hasRemainder := func(c *condition) bool { return strings.Contains(c.text, "%") }
	if slices.ContainsFunc(r.shape.conditions, hasRemainder) {
		return 10
	}
	return 1
}
