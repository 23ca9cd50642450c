package shape

// longList is the length from which a list is worth ordering against a sort or a hash table.
const longList = 2000

// features says which sorts of value a description has, and so which extremes are worth drawing.
type features struct {
	sequences, symbols, graphs bool
	// severalTests says that one input holds several tests.
	severalTests                        bool
	numbers, strings, ranges, longLists bool
	// outerNumbers are those that stand alone and are no sizes. innerValues are all but the numbers that stand alone.
	outerNumbers, innerValues bool
	// windings and collisions count the forms of those extremes that apply.
	windings, collisions int
	// commands holds the words of commands, and the choices that stand in a repeat.
	commands []*field
}

func (s *Shape) features() features {
	var has features
	for _, f := range s.block.all() {
		if f.onlyWith != nil && s.bars(f.onlyWith.word) {
			continue
		}
		has.noteStructure(f)
		has.noteValues(f, s)
	}
	return has
}

func (has *features) noteStructure(f *field) {
	if f.kind.traits().alphabet != nil {
		has.symbols = true
	}
	switch k := f.kind.(type) {
	case *listKind:
		has.sequences = has.sequences || k.parents == nil
		has.graphs = has.graphs || k.parents != nil
	case *stringKind:
		has.sequences = true
	case *tableKind:
		has.sequences = true
	case *graphKind:
		has.graphs = true
	case *intKind:
		has.severalTests = has.severalTests || k.countsTests
	case *repeatKind:
		has.severalTests = has.severalTests || (k.holdsTests && !k.length.single())
	}
}

func (has *features) noteValues(f *field, s *Shape) {
	if f.number() == nil {
		has.innerValues = true
	}
	switch k := f.kind.(type) {
	case *intKind:
		has.numbers = has.numbers || !k.isSize
		has.outerNumbers = has.outerNumbers || k.role() == roleOuter
		has.ranges = has.ranges || k.end.closes
	case *floatKind:
		has.numbers = true
	case *symbolKind:
		if k.commands != nil {
			has.commands = append(has.commands, f)
		}
	case *stringKind:
		has.strings = has.strings || k.form == nil
	case *graphKind:
		has.numbers = has.numbers || len(k.weights) > 0
	case *tableKind:
		has.numbers = has.numbers || (k.palette() == nil && k.of.traits().values != nil)
		has.windings = max(has.windings, len(k.corridors()), 1)
	case *listKind:
		if k.parents == nil && !k.isPositional {
			has.noteColumn(k.of, k.length, s, k.sorted == unsorted, !k.distinct)
		}
	case *tupleKind:
		has.noteParts(k, s)
	case *repeatKind:
		has.noteRounds(k, s)
	}
}

func (has *features) noteRounds(k *repeatKind, s *Shape) {
	for _, f := range k.each.fields {
		if _, isChoice := f.kind.(*symbolKind); isChoice && commandsOf(f.kind) == nil && f.onlyWith == nil {
			has.commands = append(has.commands, f)
		}
		// Positions, which a size bounds, are seldom sorted or hashed.
		if number := f.number(); number != nil && k.isFree(f, s) && !k.holdsTests && number.high.isConstant() {
			has.sequences = true
			has.noteColumn(number, k.length, s, true, k.keys == nil)
		}
	}
}

// noteParts notes each place of a tuple as it would a field.
func (has *features) noteParts(k *tupleKind, s *Shape) {
	for _, part := range k.parts {
		f := &field{kind: part}
		has.noteStructure(f)
		has.noteValues(f, s)
	}
}

// noteColumn notes the elements of a list, or one field of a repeat's rounds.
func (has *features) noteColumn(of kind, length limits, s *Shape, isUnordered, mayRepeat bool) {
	if tuple, ok := of.(*tupleKind); ok {
		has.noteParts(tuple, s)
	}
	number, isNumber := of.(*intKind)
	_, isFloat := of.(*floatKind)
	has.numbers = has.numbers || isNumber || isFloat
	longest := s.highest(length.high)
	if !isNumber || !isUnordered || longest < longList || s.highest(number.high) < longList {
		return
	}
	has.longLists = true
	choices := interval{least: number.low.constant, most: s.highest(number.high)}
	if mayRepeat && collidingNumbers(gccUnorderedMap, choices, longList) != nil {
		has.collisions = int(hashTableCount)
	}
}

// highest estimates a formula's value when each name in it is at its upper bound.
func (s *Shape) highest(f formula) int64 {
	trial := f.trialScope(1)
	for _, named := range s.block.all() {
		// Two rounds may use the same names for different things, but a bound never rests on itself.
		if number := named.number(); number != nil && f.usesAny([]string{named.name}) && number.high.isConstant() {
			trial.names[named.name] = number.high.constant
		}
	}
	n, _ := f.eval(trial)
	return n
}

// atLowest is a formula's value when each name in it is 1.
func (f *formula) atLowest() int64 {
	n, _ := f.eval(f.trialScope(1))
	return n
}
