package shape

import (
	"slices"
	"strconv"

	"gavel/internal/course/document"
)

// A repeatKind is a block of lines, several times over. Its value is a list of Inputs.
type repeatKind struct {
	sequence
	length limits
	each   block
	// end is nil unless something in the text ends the rounds.
	end *terminator
	// keys are the sets of names in which no two rounds are the same.
	keys []roundKey
	// holdsTests marks rounds that are whole tests, with sizes of their own.
	holdsTests bool
	// binary is nil unless the rounds are the nodes of a binary tree.
	binary *binaryTree
}

func (d *declarer) declareRepeat(n document.Node, path string) (kind, error) {
	k := &repeatKind{length: limits{path: path}}
	var each, index, distinct, distinctEach document.Node
	err := document.Fields{
		"repeat":        d.span(&k.length.span, 0, true),
		"each":          document.Keep(&each),
		"index":         document.Keep(&index),
		"until":         readTerminator(&k.end),
		"distinct":      document.Keep(&distinct),
		"distinct_each": document.Keep(&distinctEach),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	if !each.Present() {
		return nil, n.Errorf("say what is repeated, like each: [{a: {int: 1..9}}]")
	}
	if !k.length.single() && k.end == nil && d.function == nil {
		return nil, n.Errorf("nothing tells how many rounds there are; declare the number first, like n: {int: %s}, "+
			`and use its name, or say what ends them, like until: "0 0" or until: eof`, k.length.span)
	}
	if err := d.declareRounds(k, each, index); err != nil {
		return nil, err
	}
	if err := k.readKeys(distinct, distinctEach); err != nil {
		return nil, err
	}
	k.holdsTests = slices.ContainsFunc(k.each.fields, d.makesATest)
	if counter := d.findInt(k.counter()); counter != nil {
		counter.countsTests = counter.countsTests || k.holdsTests
		counter.capacities = append(counter.capacities, k.capacity)
	}
	return k, nil
}

func (d *declarer) declareRounds(k *repeatKind, each, index document.Node) error {
	inner, err := d.enter(&k.sequence, index)
	if err != nil {
		return err
	}
	inner.prefix = k.length.path + "."
	inner.round = &k.sequence
	if k.each, err = inner.block(each); err != nil {
		return err
	}
	for _, f := range numberFields(k.each.fields) {
		k.roundNames = append(k.roundNames, f.name)
	}
	d.leave(&k.sequence)
	markDrift(k.each.fields)
	markRanges(k.each)
	return nil
}

// makesATest reports a field that makes its round a test of its own: a size, or a long text.
func (d *declarer) makesATest(f *field) bool {
	const longText = 1000
	if text, isText := f.kind.(*stringKind); isText {
		return !text.length.single() && text.length.high.constant >= longText
	}
	return isSize(f)
}

// counter is the name that gives the number of rounds, or "".
func (k *repeatKind) counter() string {
	if !k.length.single() {
		return ""
	}
	return k.length.low.bare()
}

func (k *repeatKind) read(r *reader, s *scope) (Value, error) {
	most, err := k.mostRounds(s)
	if err != nil {
		return nil, err
	}
	rounds := k.over(make([]Value, 0, min(most, len(r.rest)/2+1)), s)
	first := r.line + 1
	var lines []int
	for i := 0; i < most || k.end != nil; i++ {
		ended, err := k.end.take(r)
		if err != nil {
			return nil, err
		}
		if ended {
			break
		}
		if k.keys != nil {
			lines = append(lines, r.line+1)
		}
		round := rounds.scopeWith(i, make(Input, len(k.each.fields)))
		if err := k.each.read(r, round); err != nil {
			return nil, within(err, index(i)+".", 0)
		}
		rounds.list = append(rounds.list, round.names)
	}
	if i, err := k.checkDistinct(rounds.list); err != nil {
		return nil, atLine(err, lines[i])
	}
	return rounds.list, atLine(k.length.checkCount(len(rounds.list), "round", s), first)
}

func (k *repeatKind) mostRounds(s *scope) (int, error) {
	if k.length.single() {
		return k.length.low.count(s)
	}
	return k.length.high.count(s)
}

func (k *repeatKind) write(out []byte, v Value) []byte {
	for _, round := range items(v) {
		out = k.each.write(out, record(round))
	}
	return k.end.write(out)
}

func (k *repeatKind) check(v Value, s *scope) error {
	rounds := items(v)
	for i, round := range k.over(rounds, s).scopes() {
		if err := k.each.check(round); err != nil {
			return within(err, index(i)+".", 0)
		}
		if k.looksLikeEnd(round.names, i == len(rounds)-1) {
			return within(violation("would be taken for the end of the rounds"), index(i), 0)
		}
	}
	if _, err := k.checkDistinct(rounds); err != nil {
		return err
	}
	return k.length.checkCount(len(rounds), "round", s)
}

// looksLikeEnd reports a round that a reader would take for the terminator, or would not see at the file's end.
func (k *repeatKind) looksLikeEnd(round Input, isLast bool) bool {
	switch {
	case k.end == nil:
		return false
	case k.end.isEndOfFile:
		return isLast && isAllBlank(k.each.write(nil, round))
	}
	// Most rounds differ from it in their first number, which is quick to see.
	if n, isNumber := round[k.each.fields[0].name].(int64); isNumber && len(k.end.words) > 0 {
		if first, err := strconv.ParseInt(k.end.words[0], 10, 64); err == nil && first != n {
			return false
		}
	}
	firstLine := block{lines: k.each.lines[:1]}
	return k.end.matches(firstLine.write(nil, round))
}

func isSize(f *field) bool { return f.number() != nil && f.number().isSize }

func (k *repeatKind) traits() traits {
	t := traits{length: &k.length, takesLines: true, endsLine: true, isSequence: true}
	t.isAlwaysValid = everyField(k.each, func(f *field) bool { return f.kind.traits().isAlwaysValid })
	if !k.length.single() {
		t.values = &k.length
	}
	return t
}

func (k *repeatKind) count(v Value, counts map[string]int64) {
	counts["value"] += int64(lengthOf(v))
	for _, round := range items(v) {
		k.each.count(record(round), counts)
	}
}

func (k *repeatKind) cut(v Value, c cut, s *scope) Value {
	for _, round := range k.over(items(v), s).scopes() {
		k.each.cut(round, c)
	}
	if !k.length.single() {
		return v
	}
	return c.along(k.length.low, v)
}

func (k *repeatKind) repair(at place, s *scope) {
	for _, round := range k.over(items(at.get()), s).scopes() {
		k.each.repair(round)
	}
}

func (k *repeatKind) eachPart(v Value, s *scope, visit partVisitor) {
	for _, round := range k.over(items(v), s).scopes() {
		k.each.eachField(round, visit)
	}
}

func (k *repeatKind) randomPart(at place, s *scope, r *random) (place, kind, *scope) {
	picked := at.pick(r)
	rounds := k.over(picked.list, s)
	round := rounds.scopeAt(picked.index)
	f := oneOf(r, slices.Collect(k.each.present(round.names))...)
	if commandsOf(f.kind) != nil {
		return picked, roundKind{repeatKind: k, rounds: rounds, index: picked.index}, s
	}
	return randomPart(place{names: round.names, name: f.name}, f.kind, round, r)
}
