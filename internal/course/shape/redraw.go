package shape

import (
	"maps"
	"strings"
)

// redrawFailing meets all(list, …) by drawing again only the elements that fail.
func (s *search) redrawFailing(c *condition) {
	const passes = 200
	d := s.drawer.plain()
	for pass := 0; pass < passes && s.mayImprove(); pass++ {
		failing := append(c.failing(s.scope.names, s.meter), s.repeatedRounds()...)
		if len(failing) == 0 {
			break
		}
		s.work -= s.size
		d.budget = fullBudget()
		d.uneven = pass%2 == 1
		list := items(s.scope.names[s.field.name])
		draw := s.elementDrawing(d, list)
		for _, i := range failing {
			if v, err := draw(i); err == nil && v != nil {
				list[i] = v
			}
		}
		s.sortField()
	}
}

// repeatedRounds lists the field's rounds that must differ from earlier ones, and no longer do.
func (s *search) repeatedRounds() []int {
	k := s.field.repeat()
	if k == nil {
		return nil
	}
	rounds := items(s.fieldPlace().get())
	var positions []int
	for _, key := range k.keys {
		seen := newKeyIndex(key, len(rounds))
		for i, round := range rounds {
			if _, twice := seen.find(record(round)); twice {
				positions = append(positions, i)
			} else {
				seen.addLast(i)
			}
		}
	}
	return positions
}

// elementDrawing returns what draws element i of the field anew. That gives nil if the kind has none that stand alone.
func (s *search) elementDrawing(d *drawer, list []Value) func(i int) (Value, error) {
	switch k := s.field.kind.(type) {
	case *repeatKind:
		// One run serves all rounds, since a new one would count the items held from the first round again.
		rounds := k.over(list, s.scope)
		return func(i int) (Value, error) { return k.drawRound(d, rounds, i, nil) }
	case *listKind:
		return func(i int) (Value, error) { return k.of.draw(d, k.elementScope(list, i, s.scope)) }
	case *tableKind:
		if k.layers == nil {
			columns, _ := k.columns.count(s.scope)
			return func(int) (Value, error) { return drawMany(k.of, d, s.scope, columns) }
		}
	}
	return func(int) (Value, error) { return nil, nil }
}

// sortField puts the field back in order, if it is a sorted list.
func (s *search) sortField() {
	if list, ok := s.field.kind.(*listKind); ok {
		list.sort(items(s.scope.names[s.field.name]))
	}
}

// redrawFailingRounds is redrawFailing for the rounds of a repeat. Each round keeps its command while
// it is drawn again, or the command that most easily meets the condition would take over.
func (s *search) redrawFailingRounds(c *condition) {
	k := s.field.repeat()
	standsAlone := strings.Count(c.text, s.field.name) == 1 && !strings.Contains(c.text, "#index")
	if k != nil && standsAlone && c.each != nil {
		s.redrawKeepingCommands(c, k)
	}
	s.redrawFailing(c)
}

func (s *search) redrawKeepingCommands(c *condition, k *repeatKind) {
	const passes = 400
	rounds := k.over(items(s.fieldPlace().get()), s.scope)
	failing := c.failing(s.scope.names, s.meter)
	commands := k.commandColumns(rounds.list)
	d := s.drawer.copy()
	for pass := 0; pass < passes && len(failing) > 0 && s.mayImprove(); pass++ {
		// A new way to draw is tried on a few rounds, and on all only while it works.
		tried := failing[:min(len(failing), 64)]
		stillFailing := s.redrawRounds(c, d, rounds, tried, commands)
		works := len(stillFailing) <= len(tried)*7/8
		if works {
			failing = append(s.redrawRounds(c, d, rounds, failing[len(tried):], commands), stillFailing...)
			continue
		}
		failing = append(failing[len(tried):], stillFailing...)
		d = s.drawer.plain().without(Largest, Wide, Narrow, Edges)
		d.ValueWidth = d.random.magnitudeUpTo(1 << 40)
		d.SizeWidth = d.random.magnitudeUpTo(1 << 20)
	}
}

// redrawRounds draws the rounds at some positions again, and returns the positions of those that still fail.
func (s *search) redrawRounds(c *condition, d *drawer, rounds *run, positions []int, kept map[*field][]Value) []int {
	k := s.field.repeat()
	d.budget = fullBudget()
	redrawn := make([]Value, len(positions))
	for j, i := range positions {
		if round, err := k.drawRound(d, rounds, i, kept); err == nil {
			rounds.list[i] = round
		}
		redrawn[j] = rounds.list[i]
	}
	s.work -= int64(len(positions)) + maxValues - d.left()
	trial := maps.Clone(s.scope.names)
	trial[s.field.name] = redrawn
	failing := c.failing(trial, s.meter)
	for i, j := range failing {
		failing[i] = positions[j]
	}
	return failing
}

// commandColumns collects the fields that tell a round's command: a word, or a first number with a few values.
func (k *repeatKind) commandColumns(rounds []Value) map[*field][]Value {
	const fewValues = 8
	columns := map[*field][]Value{}
	for i, f := range k.each.fields {
		_, isWord := f.kind.(*symbolKind)
		number := f.number()
		isCode := i == 0 && number != nil && number.high.isConstant() && number.high.constant <= fewValues
		if f.onlyWith == nil && (isWord || isCode) {
			columns[f] = items(mapEach(rounds, func(round Value) Value { return record(round)[f.name] }))
		}
	}
	return columns
}
