package shape

import (
	"slices"
	"strings"

	"gavel/internal/course/document"
)

// A command is a word, and then the values that go with that word. The word is a field like a choice.
// Each value is a field beside it, which a round has only if it has that word.

// commands is what a command's word has beyond a choice.
type commands struct {
	// weights holds running totals of how often each word is drawn.
	weights []uint64
	// order is nil if the commands may come in any order.
	order *commandOrder
	// filler is the index of the word that fills a container, unless the order names one.
	filler int
}

func (c *commands) fillerIn(words *alphabet) int {
	if c.order == nil || len(c.order.adds) == 0 {
		return c.filler
	}
	return words.index[c.order.adds[0]]
}

// An alternative is one word of a command.
type alternative struct {
	command *field
	word    Value
}

// isIn reports whether a round with these names has the field.
func (f *field) isIn(names Input) bool {
	if f.onlyWith == nil {
		return true
	}
	command := f.onlyWith.command
	return names[command.name] == f.onlyWith.word && command.isIn(names)
}

// hasCommands reports a repeat whose rounds have a command.
func hasCommands(f *field) bool {
	isCommand := func(inner *field) bool { return commandsOf(inner.kind) != nil }
	return f.repeat() != nil && slices.ContainsFunc(f.repeat().each.fields, isCommand)
}

// declareCommand declares the word, and returns the values of every alternative.
func (d *declarer) declareCommand(word *field, n document.Node) ([]*field, error) {
	var alternatives, weights document.Node
	order := &orderKeys{}
	fields := order.fields(d)
	fields["one_of"] = document.Keep(&alternatives)
	fields["weights"] = document.Keep(&weights)
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if !alternatives.IsMap() {
		return nil, alternatives.Errorf(
			"give each word with its values, like one_of: {push: {x: {int: 1..9}}, pop: {}}")
	}
	var words []string
	var values []*field
	err := alternatives.EachPair(func(pair document.Pair) error {
		own, err := d.alternative(word, pair)
		words = append(words, pair.Name)
		values = append(values, own...)
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, alternatives.Errorf("list at least one word, like one_of: {push: {x: {int: 1..9}}, pop: {}}")
	}
	k := &symbolKind{
		alphabet: newAlphabet(word.path, strings.Join(words, ", "), words, false),
		isChoice: true,
		commands: &commands{weights: counting[uint64](1, len(words))},
	}
	word.kind = k
	if weights.Present() {
		if k.commands.weights, err = k.readWeights(weights, 1); err != nil {
			return nil, err
		}
	}
	k.commands.order, err = order.settle(word, &k.alphabet, d.round, n)
	return values, err
}

// alternative declares the values that follow one word.
func (d *declarer) alternative(command *field, pair document.Pair) ([]*field, error) {
	if len(strings.Fields(pair.Name)) != 1 {
		return nil, pair.Key.Errorf("a command starts with one word, and %q is not one", pair.Name)
	}
	inner := *d
	inner.prefix = d.prefix + pair.Name + "."
	inner.before = append(slices.Clone(d.before), command)
	values, err := inner.fieldsOf(pair.Value)
	if err != nil {
		return nil, err
	}
	for _, f := range values {
		if f.kind.traits().takesLines && d.function == nil {
			return nil, pair.Value.Errorf("%s takes lines of its own, but a command's values share its line", f.name)
		}
		if f.onlyWith == nil {
			f.onlyWith = &alternative{command: command, word: pair.Name}
		}
	}
	return values, nil
}

// drawCommand draws a word. Extremes of value do not act on it, since they would leave one command only.
func (k *symbolKind) drawCommand(d *drawer, s *scope) (Value, error) {
	weights := d.weights[k.path]
	if weights == nil {
		weights = k.commands.weights
	}
	choice := d.random.weighted(weights)
	filler := k.commands.fillerIn(&k.alphabet)
	inFirstHalf := s.run != nil && s.index < s.run.count/2
	leans := d.Skew > 0 && d.random.below(100) < d.Skew
	switch {
	case d.drains && s.run != nil && s.index >= s.run.count/8:
		for try := 0; choice == filler && try < drainTries; try++ {
			choice = d.random.weighted(weights)
		}
	case leans || (d.has(Phased) && inFirstHalf):
		choice = filler
	}
	isRefused := func(word Value) bool { return k.checkCommand(word, s) != nil }
	if !isRefused(k.values[choice]) {
		return k.values[choice], nil
	}
	allowed := slices.DeleteFunc(slices.Clone(k.values), isRefused)
	if len(allowed) == 0 {
		return nil, violation("has no command that may come here")
	}
	return oneOf(d.random, allowed...), nil
}

// drainTries is how often a word is drawn again so that it is not the one that fills a container.
const drainTries = 3

// checkCommand says why a word may not come in a round, if it may not.
func (k *symbolKind) checkCommand(word Value, round *scope) error {
	if round.shape.bars(word) {
		return violation("is %s, which is not among the methods of this case's group", word)
	}
	if k.commands.order == nil {
		return nil
	}
	return k.commands.order.check(word, round)
}
