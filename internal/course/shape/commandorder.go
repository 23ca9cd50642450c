package shape

import (
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A commandOrder guarantees that commands never take from an empty container, or add to a full one.
type commandOrder struct {
	// name is that of the command's word.
	name                 string
	adds, removes, reads []string
	// start is how many items are held at first.
	start formula
	// capacity is nil if any number may be held.
	capacity *formula
}

// orderKeys is a commandOrder while it is read.
type orderKeys struct{ commandOrder }

func (o *orderKeys) fields(d *declarer) document.Fields {
	return document.Fields{
		"adds":    document.Texts(&o.adds),
		"removes": document.Texts(&o.removes),
		"reads":   document.Texts(&o.reads),
		"start":   d.amount(&o.start),
		"capacity": func(n document.Node) error {
			o.capacity = &formula{}
			return d.amount(o.capacity)(n)
		},
	}
}

// settle checks the keys, and gives the guarantee to the repeat that the command stands in.
// It returns nil if they make no guarantee.
func (o *orderKeys) settle(command *field, words *alphabet, round *sequence, at document.Node) (*commandOrder, error) {
	named := slices.Concat(o.adds, o.removes, o.reads)
	if len(named) == 0 {
		if o.capacity != nil || o.start.text != "" {
			return nil, at.Errorf(
				"start and capacity count items; name the commands that change their number with adds and removes")
		}
		return nil, nil //nolint:nilnil // Having no guarantee is no failure.
	}
	for _, word := range named {
		if !slices.Contains(words.symbols, word) {
			return nil, at.Errorf("%q is not one of the commands; %s", word, text.Suggest(word, words.symbols))
		}
	}
	switch {
	case round == nil:
		return nil, at.Errorf(
			"adds, removes and reads speak of the order of commands; put %s inside a repeat", command.name)
	case round.order != nil:
		return nil, at.Errorf("%s already counts the items of this repeat, and only one command can", round.order.name)
	}
	o.name = command.name
	round.order = &o.commandOrder
	return round.order, nil
}

// effect is what a word does to the number of items.
func (o *commandOrder) effect(word Value) int64 {
	spelt := stringOf(word)
	switch {
	case slices.Contains(o.adds, spelt):
		return 1
	case slices.Contains(o.removes, spelt):
		return -1
	}
	return 0
}

// held is the number of items before the nearest round whose commands count them.
func (s *scope) held() (int64, error) {
	for s != nil && (s.run == nil || s.run.order == nil) {
		s = s.parent
	}
	if s == nil {
		return 0, violation("uses held(), but no command around it has adds or removes")
	}
	r := s.run
	if r.tallied > s.index {
		r.tallied = 0
		r.change = 0
	}
	for ; r.tallied < s.index; r.tallied++ {
		r.change += r.order.effect(record(r.list[r.tallied])[r.order.name])
	}
	start, err := r.order.start.eval(r.outer)
	return start + r.change, err
}

// check says why a word may not come in a round, if it may not.
func (o *commandOrder) check(word Value, round *scope) error {
	held, err := round.held()
	if err != nil {
		return err
	}
	spelt := stringOf(word)
	effect := o.effect(word)
	if held <= 0 && (effect < 0 || slices.Contains(o.reads, spelt)) {
		return violation("is %s, but nothing is held then", spelt)
	}
	if o.capacity == nil || effect <= 0 {
		return nil
	}
	capacity, err := o.capacity.eval(round)
	if err == nil && held >= capacity {
		return violation("is %s, but the capacity of %s is used up then", spelt, o.capacity.show(capacity))
	}
	return err
}

// keepAllowed drops the rounds whose commands may not come where they stand, as after a cut.
func (o *commandOrder) keepAllowed(q *sequence, rounds []Value, outer *scope) []Value {
	kept := q.over(nil, outer)
	for _, round := range rounds {
		names := record(round)
		word, hasWord := names[o.name]
		if !hasWord || o.check(word, kept.scopeWith(len(kept.list), names)) == nil {
			kept.list = append(kept.list, round)
		}
	}
	return kept.list
}
