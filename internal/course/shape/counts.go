package shape

import (
	"iter"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// maxPalette is the most values that a matrix's numbers can have and still be taken for symbols.
const maxPalette = 100

// A symbolCount says how often one value occurs in a table.
type symbolCount struct {
	symbol Value
	times  limits
}

// palette lists the values that a table's cells can have, if those are few and always the same.
func (k *tableKind) palette() []Value {
	switch of := k.of.(type) {
	case *symbolKind:
		return of.values
	case *intKind:
		width := interval{least: of.low.constant, most: of.high.constant}.width()
		if !of.low.isConstant() || !of.high.isConstant() || width >= maxPalette {
			return nil
		}
		var values []Value
		for i := range int64(width) + 1 {
			values = append(values, of.low.constant+i)
		}
		return values
	}
	return nil
}

func (k *tableKind) isCounted(v Value) bool {
	return slices.ContainsFunc(k.counts, func(count symbolCount) bool { return count.symbol == v })
}

// uncounted lists the values of the palette that may occur any number of times.
func (k *tableKind) uncounted() []Value {
	return slices.DeleteFunc(slices.Clone(k.palette()), k.isCounted)
}

func (d *declarer) readCounts(k *tableKind, counts document.Node, path string) error {
	err := counts.EachPair(func(pair document.Pair) error {
		if k.palette() == nil {
			return pair.Key.Errorf(
				"counts needs cells with a few set values, like of: {int: 0..2}; say this under require")
		}
		symbol, err := k.readCell(pair.Key)
		if err != nil || !slices.Contains(k.palette(), symbol) {
			return pair.Key.Errorf("%q is not one of the cells, %s", pair.Name, k.spellPalette())
		}
		count := symbolCount{symbol: symbol, times: limits{path: path + " " + pair.Name}}
		err = d.span(&count.times.span, 0, false)(pair.Value)
		k.counts = append(k.counts, count)
		return err
	})
	if err == nil && len(k.counts) > 0 && len(k.uncounted()) == 0 {
		return counts.Errorf("leave one symbol out of counts, to fill the rest of the grid")
	}
	return err
}

func (k *tableKind) spellPalette() string {
	if a := k.of.traits().alphabet; a != nil {
		return a.spelt
	}
	return k.of.traits().values.String()
}

func (c *symbolCount) check(rows iter.Seq[[]Value], s *scope) error {
	r, err := c.times.resolve(s)
	if err != nil {
		return err
	}
	times := 0
	for row := range rows {
		for _, cell := range row {
			if cell == c.symbol {
				times++
			}
		}
	}
	if outside := r.admit(int64(times)); outside != "" {
		outside = strings.Replace(outside, "its", "the", 1)
		return violation("holds %v %s, %s", c.symbol, text.Count(times, "time"), outside)
	}
	return nil
}

// placeCounted makes each counted symbol occur as often as it should. ends are the ends of a corridor, if there is one.
func (k *tableKind) placeCounted(d *drawer, s *scope, cells []Value, size dimensions, ends []int) error {
	if len(k.counts) == 0 {
		return nil
	}
	// Counted symbols give way to the others, in the shares in which those were drawn.
	fillers := slices.DeleteFunc(slices.Clone(cells), k.isCounted)
	if len(fillers) == 0 {
		fillers = k.uncounted()
	}
	for i, cell := range cells {
		if k.isCounted(cell) {
			cells[i] = fillers[d.random.below(len(fillers))]
		}
	}
	places := slices.Concat(ends, slices.DeleteFunc(d.random.permutation(len(cells)), func(i int) bool {
		isFixed := k.fixedCell(i/size.columns%size.rows, i%size.columns, size) != nil
		return isFixed || slices.Contains(ends, i)
	}))
	for _, count := range k.counts {
		times, err := count.draw(d, s, len(places), len(ends) > 0)
		if err != nil {
			return err
		}
		for _, i := range places[:times] {
			cells[i] = count.symbol
		}
		places = places[times:]
	}
	return nil
}

// draw picks how often the symbol occurs. In a corridor that is as seldom as may be, but at least once.
func (c *symbolCount) draw(d *drawer, s *scope, room int, inCorridor bool) (int64, error) {
	r, err := c.times.resolve(s)
	if err != nil {
		return 0, err
	}
	r.most = min(r.most, int64(room))
	times, err := d.interval(r, roleValue)
	if err != nil {
		return 0, err
	}
	if inCorridor {
		return r.clamp(1), nil
	}
	// An even draw would make a symbol that merely has to occur fill half of the table.
	times.uneven = true
	return d.pick(times), nil
}
