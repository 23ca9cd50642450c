package shape

import (
	"math"
	"slices"
	"strings"
)

// squeeze meets a limit such as sum(cases, .n) <= 200000, by finding the widest
// ranges for the numbers in it at which the same draw obeys it.
func (s *search) squeeze(c *condition) {
	var paths []string
	for _, f := range (block{fields: []*field{s.field}}).all() {
		if c.words[f.name] && f.kind.traits().values != nil {
			paths = append(paths, f.path)
		}
	}
	if len(paths) == 0 || !s.mayGoOn() {
		return
	}
	start, holds, ok := s.sketch(c, squeeze{})
	if holds {
		return
	}
	if !ok { // The draw was too large to make.
		start = 1
		if strings.HasPrefix(c.operator, ">") {
			start = -1
		}
	}
	for _, upward := range []bool{false, true} {
		// An equality is brought to just across its target, and climb does the rest.
		fits := func(width uint64) bool {
			gap, holds, ok := s.sketch(c, squeeze{paths: paths, width: width, upward: upward})
			crossed := ok && (gap < 0) != (start < 0)
			return holds || (c.operator == "==" && crossed)
		}
		if fits(0) {
			found := squeeze{paths: paths, width: widest(fits), upward: upward}
			s.drawer.squeezes = append(slices.Clone(s.drawer.squeezes), found)
			return
		}
	}
}

// sketch draws as much of the field as c needs, with one more squeeze, and leaves the drawer's
// random stream and budget as they were. ok says that the gap is known.
func (s *search) sketch(c *condition, q squeeze) (gap float64, holds, ok bool) {
	d := *s.drawer
	d.random = &random{state: s.drawer.random.state}
	d.budget = new(s.drawer.left())
	d.sketch = c.words
	d.squeezes = append(slices.Clone(d.squeezes), q)
	if s.redraw(&d) != nil {
		return 0, false, false
	}
	gap, ok = c.gap(s.scope.names, s.meter)
	return gap, c.holds(s.scope.names, s.meter), ok
}

// widest finds a width that fits and whose successor does not. 0 must fit.
func widest(fits func(uint64) bool) uint64 {
	good, bad := uint64(0), uint64(1)
	for fits(bad) {
		if bad > math.MaxUint64/4 {
			return bad
		}
		good = bad
		bad *= 4
	}
	for bad-good > 1+good/1_000_000 {
		middle := good + (bad-good)/2
		if fits(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good
}
