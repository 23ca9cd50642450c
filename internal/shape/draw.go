package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

const (
	// maxAttempts bounds the fresh starts of one draw, and maxWork the values that it may look at in all.
	maxAttempts = 300
	maxWork     = 5 * maxValues
	// Attempts that fail loosen the recipe: first its extremes of value, then those of size.
	plainFrom  = 3
	unevenFrom = 8
)

// Draw makes a valid input. The same recipe and seed give the same input on
// every machine and in every release. An error says what could not be met.
func (r Recipe) Draw(seed Seed) (Input, error) {
	stream := &random{uint64(seed)}
	search := &search{work: maxWork}
	var first error
	for attempt := 0; attempt < maxAttempts && search.work > 0; attempt++ {
		d := &drawer{Recipe: r, random: stream, budget: new(int64(maxValues))}
		if attempt >= plainFrom {
			d = d.plain()
			if r.has(Smallest) {
				d.SizeWidth, d.ValueWidth = uint64(attempt/plainFrom), uint64(attempt*attempt)
			}
		}
		if attempt >= unevenFrom {
			d = d.without(Largest, Sorted, Reversed)
			d.uneven = attempt%2 == 1
		}
		input, err := search.attempt(d)
		if err == nil || errors.Is(err, errTooLarge) && attempt == 0 {
			return input, err
		}
		if _, unmet := errors.AsType[unmetError](err); first == nil || unmet {
			first = err
		}
	}
	return nil, first
}

func (r Recipe) has(e Extreme) bool { return slices.Contains(r.Extremes, e) }

type unmetError struct{ *condition }

func (e unmetError) Error() string {
	return fmt.Sprintf("no draw met the condition %s; narrow the ranges so that it can hold, or write a generator", e.text)
}

// A search draws an input field by field, and meets each condition as soon as its last field is there.
type search struct {
	// work is how many more values may be drawn or tested.
	work int64

	// What follows is the field in hand.
	drawer     *drawer
	scope      *scope
	field      *field
	conditions []*condition
	size       int64
}

func (s *search) attempt(d *drawer) (Input, error) {
	s.scope = d.Shape.newScope(Input{}, nil)
	for i, f := range d.Shape.block.fields {
		s.drawer, s.field, s.conditions = d.fork(), f, nil
		for _, c := range d.Shape.conditions {
			if c.last == i {
				s.conditions = append(s.conditions, c)
			}
		}
		if err := s.settle(); err != nil {
			return nil, within(err, f.name, 0)
		}
	}
	return s.scope.names, s.drawer.Shape.Check(s.scope.names)
}

// settle draws the field so that its conditions hold. Each way that it tries
// suits one common form of condition, and the last suits any.
func (s *search) settle() error {
	for _, c := range s.conditions {
		if c.pin == nil && c.operator != "" && c.operator != "!=" {
			s.squeeze(c)
		}
	}
	before := s.drawer.left()
	err := s.redraw(s.drawer)
	s.size = 1 + before - s.drawer.left()
	if err = cmp.Or(err, s.drawer.spend(0)); err != nil {
		return err
	}
	for _, c := range s.conditions {
		s.redrawFailing(c)
	}
	for _, c := range s.conditions {
		s.pin(c)
	}
	s.climb()
	for _, c := range s.conditions {
		if !c.holds(s.scope.names) || s.valid() != nil {
			return unmetError{c}
		}
	}
	return nil
}

func (s *search) valid() error { return s.field.kind.check(s.scope.names[s.field.name], s.scope) }

func (s *search) redraw(d *drawer) (err error) {
	before := d.left()
	s.scope.names[s.field.name], err = s.field.kind.draw(d, s.scope)
	s.work -= 1 + min(before-d.left(), maxValues)
	return err
}

// squeeze meets a limit such as sum(cases, .n) <= 200000, by finding the widest
// ranges for the numbers in it at which the same draw obeys it.
func (s *search) squeeze(c *condition) {
	var paths []string
	block{fields: []*field{s.field}}.each(func(f *field) {
		if c.words[f.name] && rangeOf(f.kind) != nil {
			paths = append(paths, f.path)
		}
	})
	sketch := func(q squeeze) (gap float64, holds, ok bool) {
		d := *s.drawer
		d.random, d.budget, d.sketch = &random{d.random.state}, new(d.left()), c.words
		d.squeezes = append(slices.Clone(d.squeezes), q)
		if s.redraw(&d) != nil {
			return 0, false, false
		}
		gap, ok = c.gap(s.scope.names)
		return gap, c.holds(s.scope.names), ok
	}
	if len(paths) == 0 {
		return
	}
	start, holds, ok := sketch(squeeze{})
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
			gap, holds, ok := sketch(squeeze{paths, width, upward})
			return holds || ok && c.operator == "==" && (gap < 0) != (start < 0)
		}
		if fits(0) {
			s.drawer.squeezes = append(slices.Clone(s.drawer.squeezes), squeeze{paths, widest(fits), upward})
			return
		}
	}
}

// widest finds a width that fits and whose successor does not. 0 must fit.
func widest(fits func(uint64) bool) uint64 {
	good, bad := uint64(0), uint64(1)
	for ; fits(bad); good, bad = bad, bad*4 {
		if bad > math.MaxUint64/4 {
			return bad
		}
	}
	for bad-good > 1+good/1_000_000 {
		if middle := good + (bad-good)/2; fits(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good
}

// redrawFailing meets all(list, …) by drawing again only the elements that fail.
func (s *search) redrawFailing(c *condition) {
	const rounds = 200
	d := s.drawer.plain()
	for round := 0; round < rounds && s.work > 0; round++ {
		failing := c.failing(s.scope.names)
		if len(failing) == 0 {
			break
		}
		s.work -= s.size
		d.budget, d.uneven = new(int64(maxValues)), round%2 == 1
		list := items(s.scope.names[s.field.name])
		for _, i := range failing {
			if v, err := s.drawElement(d); err == nil && v != nil {
				list[i] = v
			}
		}
		s.tidy()
	}
}

// drawElement draws one element of the field, or nil if its kind has none that stand alone.
func (s *search) drawElement(d *drawer) (v Value, err error) {
	switch k := s.field.kind.(type) {
	case *repeatKind:
		v, err = k.drawRound(d, s.scope)
	case *listKind:
		v, err = k.of.draw(d, s.scope)
	case *tableKind:
		columns, _ := k.columns.count(s.scope)
		v, err = drawMany(k.of, d, s.scope, columns)
	}
	return v, err
}

func (s *search) tidy() {
	if list, ok := s.field.kind.(*listKind); ok {
		list.sort(items(s.scope.names[s.field.name]))
	}
}

// pin meets board[0][0] == 0 by storing the value.
func (s *search) pin(c *condition) {
	if c.pin == nil || c.holds(s.scope.names) {
		return
	}
	result, _ := evaluate(c.pin, s.scope.names)
	parts := items(result)
	if len(parts) == 0 {
		return
	}
	at := place{names: s.scope.names, name: s.field.name}
	for _, step := range parts[:len(parts)-1] {
		list, i := items(at.get()), int(integer(fromExpr(step)))
		if name, member := step.(string); member && record(at.get())[name] != nil {
			at = place{names: record(at.get()), name: name}
		} else if !member && -len(list) <= i && i < len(list) {
			at = place{list: list, index: (i + len(list)) % len(list)}
		} else {
			return
		}
	}
	wanted, old := fromExpr(parts[len(parts)-1]), at.get()
	switch wanted.(type) {
	case int64, float64, string:
	default:
		return
	}
	// In a list whose elements differ, the wanted value changes places with the old one.
	if i := slices.Index(at.list, wanted); i >= 0 {
		if list, ok := s.field.kind.(*listKind); ok && list.distinct {
			at.list[i] = old
		}
	}
	if _, wasText := old.(string); reflect.TypeOf(old) == reflect.TypeOf(wanted) || alphabetOf(s.field.kind) != nil && (wasText || at.list != nil) {
		at.set(wanted)
	}
}
