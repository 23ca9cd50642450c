package shape

import (
	"cmp"
	"slices"

	"gavel/internal/document"
)

// A repeatKind is a block of lines, several times over. Its value is a list of Inputs.
type repeatKind struct {
	count formula
	each  block
}

func (d *declarer) declareRepeat(n document.Node, path string) (kind, error) {
	k := &repeatKind{}
	var each document.Node
	fields := document.Fields{"repeat": d.size(&k.count), "each": document.Keep(&each)}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if !each.Present() {
		return nil, n.Errorf("say what is repeated, like each: [{a: {int: 1..9}}]")
	}
	inner := &declarer{function: d.function, prefix: path + ".", before: slices.Clone(d.before)}
	var err error
	k.each, err = inner.block(each)
	if err != nil {
		return nil, err
	}
	holdsTests := slices.ContainsFunc(k.each.fields, isSize)
	if counter := d.findInt(k.count.bare()); counter != nil && holdsTests {
		counter.countsTests = true
	}
	return k, nil
}

func isSize(f *field) bool {
	number, ok := f.kind.(*intKind)
	return ok && number.isSize
}

func (k *repeatKind) read(r *reader, s *scope) (Value, error) {
	count, err := k.count.count(s)
	if err != nil {
		return nil, err
	}
	rounds := make([]Value, 0, min(count, len(r.rest)+1))
	for i := range count {
		round := s.inner(make(Input, len(k.each.fields)))
		if err := k.each.read(r, round); err != nil {
			return nil, within(err, index(i)+".", 0)
		}
		rounds = append(rounds, round.names)
	}
	return rounds, nil
}

func (k *repeatKind) write(out []byte, v Value) []byte {
	for _, round := range items(v) {
		out = k.each.write(out, record(round))
	}
	return out
}

func (k *repeatKind) check(v Value, s *scope) error {
	for i, round := range items(v) {
		if err := k.each.check(s.inner(record(round))); err != nil {
			return within(err, index(i)+".", 0)
		}
	}
	return checkLength(items(v), k.count, "round", s)
}

func (k *repeatKind) draw(d *drawer, s *scope) (Value, error) {
	count, countErr := k.count.count(s)
	// A draw that fails is charged too, and later draws depend on what is left.
	budgetErr := d.spend(int64(count) * int64(4+len(k.each.fields)))
	err := cmp.Or(countErr, budgetErr)
	if err != nil {
		return nil, err
	}
	rounds := make([]Value, count)
	for i := range rounds {
		rounds[i], err = k.drawRound(d, s)
		if err != nil {
			return nil, within(err, index(i)+".", 0)
		}
	}
	return rounds, nil
}

// drawRound tries again where an early value leaves a later one no room, as l = n does for r: l+1..n.
func (k *repeatKind) drawRound(d *drawer, s *scope) (Value, error) {
	const tries = 50
	var err error
	for try := 0; try < tries && d.left() > 0; try++ {
		round := s.inner(make(Input, len(k.each.fields)))
		err = k.drawFields(d, round)
		if err == nil {
			return round.names, nil
		}
		d = d.plain()
	}
	budgetErr := d.spend(1)
	return nil, cmp.Or(err, budgetErr)
}

func (k *repeatKind) drawFields(d *drawer, round *scope) error {
	for _, f := range k.each.fields {
		source := d
		if _, number := f.kind.(*intKind); !number {
			// With a stream of its own, a list can be left out of a sketch and change nothing else.
			source = d.fork()
			if d.sketch != nil && !d.sketch[f.name] {
				continue
			}
		}
		v, err := f.kind.draw(source, round)
		if err != nil {
			return within(err, f.name, 0)
		}
		round.names[f.name] = v
	}
	return nil
}
