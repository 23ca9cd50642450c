package shape

import (
	"math"
)

// A search draws an input field by field, and meets each condition as soon as its last field is there.
type search struct {
	// work is how many more values may be drawn or tested.
	work  int64
	meter *meter

	// hasStored says that the attempt in hand has changed values after they were drawn.
	hasStored bool

	// What follows is the field in hand.
	drawer     *drawer
	scope      *scope
	field      *field
	conditions []*condition
	size       int64
	// workFloor is the work that has to be left for later attempts.
	workFloor int64
}

// mayGoOn reports whether the draw's budgets leave room for more. They count steps and not time,
// so that the draw ends in the same place on any machine.
func (s *search) mayGoOn() bool {
	isWithinBudget := s.work > 0 && s.meter.total < maxConditionSteps*costPerStep
	return isWithinBudget && s.meter.refusal == nil && s.meter.ctx.Err() == nil
}

// mayImprove is mayGoOn for the field in hand.
func (s *search) mayImprove() bool { return s.work > s.workFloor && s.mayGoOn() }

// refusal names the condition that took too much work.
func (s *search) refusal() error {
	return s.meter.refused.cannotBeWorkedOut(s.meter.refusal)
}

func (s *search) attempt(d *drawer) (Input, error) {
	s.scope = d.Shape.newScope(Input{}, nil)
	s.hasStored = false
	for i, f := range d.Shape.block.fields {
		if !f.isIn(s.scope.names) {
			continue
		}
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
	for f := range d.Shape.block.present(s.scope.names) {
		if f.kind.traits().isAlwaysValid && !s.hasStored {
			continue
		}
		if err := f.kind.check(s.scope.names[f.name], s.scope); err != nil {
			return nil, within(err, f.name, 0)
		}
	}
	return s.scope.names, d.Shape.checkConditions(s.scope.names, s.meter)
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
	if len(s.conditions) == 0 {
		return nil
	}
	s.improve()
	for _, c := range s.conditions {
		if !c.holds(s.scope.names, s.meter) {
			return unmetError{condition: c, kind: s.field.kind}
		}
	}
	if s.valid() != nil {
		return unmetError{condition: s.conditions[0], kind: s.field.kind}
	}
	return nil
}

// improve changes the field towards its conditions.
func (s *search) improve() {
	const leastWork, workPerValue = 1_000_000, 12
	s.workFloor = s.work - max(leastWork, workPerValue*(maxValues-s.drawer.left()))
	s.stepToNeighbour()
	for _, c := range s.conditions {
		// A table's row is seldom right by chance, so it is not worth drawing again.
		if _, isTable := s.field.kind.(*tableKind); isTable {
			s.enforce(c)
		}
		s.redrawFailingRounds(c)
	}
	for _, c := range s.conditions {
		s.pin(c)
		s.enforce(c)
	}
	s.climb()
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

// stepToNeighbour meets a condition such as n % 2 == 0 with the nearest number that does,
// so that a large n stays large.
func (s *search) stepToNeighbour() {
	const furthest = 100
	if s.field.number() == nil {
		return
	}
	drawn := integer(s.fieldPlace().get())
	// A condition that goes through a large value is too dear to try with each.
	costLimit := s.meter.total + 1_000_000
	for step := int64(0); step < furthest && s.meter.total < costLimit; step++ {
		for _, n := range []int64{max(drawn, math.MinInt64+step) - step, min(drawn, math.MaxInt64-step) + step} {
			s.fieldPlace().set(n)
			if distance, _ := s.distance(); distance == 0 && s.valid() == nil {
				return
			}
		}
	}
	s.fieldPlace().set(drawn)
}
