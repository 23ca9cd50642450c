package shape

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
func (r Recipe) Draw(ctx context.Context, seed Seed) (Input, error) {
	stream := &random{state: uint64(seed)}
	search := &search{work: maxWork}
	var reason error
	for attempt := 0; attempt < maxAttempts && search.work > 0; attempt++ {
		input, err := search.attempt(r.drawerFor(attempt, stream))
		if err == nil {
			return input, nil
		}
		if attempt == 0 && errors.Is(err, errTooLarge) {
			return input, err
		}
		// An unmet condition says more than any other failure.
		_, unmet := errors.AsType[unmetError](err)
		if reason == nil || unmet {
			reason = err
		}
	}
	return nil, reason
}

// drawerFor follows the recipe more loosely the more attempts have failed.
func (r Recipe) drawerFor(attempt int, stream *random) *drawer {
	d := &drawer{Recipe: r, random: stream, budget: fullBudget()}
	if attempt >= plainFrom {
		d = d.plain()
		if r.has(Smallest) {
			d.SizeWidth = uint64(attempt / plainFrom)
			d.ValueWidth = uint64(attempt * attempt)
		}
	}
	if attempt >= unevenFrom {
		d = d.without(Largest, Sorted, Reversed)
		d.uneven = attempt%2 == 1
	}
	return d
}

func (r Recipe) has(e Extreme) bool { return slices.Contains(r.Extremes, e) }

type unmetError struct{ *condition }

func (e unmetError) Error() string {
	return fmt.Sprintf(
		"no draw met the condition %s; narrow the ranges so that it can hold, or write a generator", e.text)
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
		s.drawer = d.fork()
		s.field = f
		s.conditions = nil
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
		isLimit := c.operator != "" && c.operator != "!="
		if isLimit && c.pin == nil {
			s.squeeze(c)
		}
	}
	before := s.drawer.left()
	err := s.redraw(s.drawer)
	s.size = 1 + before - s.drawer.left()
	if err != nil {
		return err
	}
	if s.drawer.left() < 0 {
		return errTooLarge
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
			return unmetError{condition: c}
		}
	}
	return nil
}

func (s *search) valid() error { return s.field.kind.check(s.scope.names[s.field.name], s.scope) }

// fieldPlace is where the field in hand is stored.
func (s *search) fieldPlace() place { return place{names: s.scope.names, name: s.field.name} }

func (s *search) redraw(d *drawer) error {
	before := d.left()
	v, err := s.field.kind.draw(d, s.scope)
	s.fieldPlace().set(v)
	s.work -= 1 + min(before-d.left(), maxValues)
	return err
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
		d.budget = fullBudget()
		d.uneven = round%2 == 1
		list := items(s.scope.names[s.field.name])
		for _, i := range failing {
			if v, err := s.drawElement(d); err == nil && v != nil {
				list[i] = v
			}
		}
		s.sortField()
	}
}

// drawElement draws one element of the field, or nil if its kind has none that stand alone.
func (s *search) drawElement(d *drawer) (Value, error) {
	switch k := s.field.kind.(type) {
	case *repeatKind:
		return k.drawRound(d, s.scope)
	case *listKind:
		return k.of.draw(d, s.scope)
	case *tableKind:
		columns, _ := k.columns.count(s.scope)
		return drawMany(k.of, d, s.scope, columns)
	}
	return nil, nil //nolint:nilnil // Having no such element is no failure.
}

// sortField puts the field back in order, if it is a sorted list.
func (s *search) sortField() {
	if list, ok := s.field.kind.(*listKind); ok {
		list.sort(items(s.scope.names[s.field.name]))
	}
}
