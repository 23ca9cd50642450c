package shape

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gavel/internal/document"
	"gavel/internal/text"
)

// A tableKind is a matrix of tokens, or a grid of characters with nothing between them.
type tableKind struct {
	rows, columns formula
	of            kind
	// cells is of, for a grid.
	cells *symbolKind
	// counts holds the symbols that occur a set number of times, as a maze's start does.
	counts []symbolCount
}

type symbolCount struct {
	symbol Value
	times  limits
}

func (d *declarer) declareMatrix(n document.Node, path string) (kind, error) {
	k := &tableKind{}
	fields := document.Fields{"matrix": d.sizes(&k.rows, &k.columns), "of": d.element(&k.of, path)}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	return k, adoptElement(n, k.of)
}

func (d *declarer) declareGrid(n document.Node, path string) (kind, error) {
	k := &tableKind{cells: &symbolKind{}}
	k.of = k.cells
	var counts document.Node
	err := document.Fields{
		"grid":   d.sizes(&k.rows, &k.columns),
		"cells":  readAlphabet(&k.cells.alphabet, path, true),
		"counts": document.Keep(&counts),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	if k.cells.symbols == nil {
		return nil, n.Errorf(`say what the cells are, like cells: "01"`)
	}
	err = counts.EachPair(func(pair document.Pair) error {
		if !slices.Contains(k.cells.symbols, pair.Name) {
			return pair.Key.Errorf("%q is not one of the cells, %s", pair.Name, k.cells.spelt)
		}
		count := symbolCount{symbol: symbolValue(pair.Name, true), times: limits{path: path + " " + pair.Name}}
		err := d.span(&count.times.span, 0, false)(pair.Value)
		k.counts = append(k.counts, count)
		return err
	})
	if err == nil && len(k.counts) == len(k.cells.symbols) {
		err = counts.Errorf("leave one symbol out of counts, to fill the rest of the grid")
	}
	return k, err
}

func (k *tableKind) sizes(s *scope) (rows, columns int, err error) {
	rows, err = k.rows.count(s)
	if err != nil {
		return rows, 0, err
	}
	columns, err = k.columns.count(s)
	return rows, columns, err
}

func (k *tableKind) read(r *reader, s *scope) (Value, error) {
	rows, columns, err := k.sizes(s)
	if err != nil {
		return nil, err
	}
	return r.rows(rows, func() (Value, error) {
		if k.cells == nil || columns == 0 {
			return r.tokens(columns, k.of, s)
		}
		token, err := r.token()
		return splitCells(string(token)), err
	})
}

func splitCells(row string) []Value {
	cells := make([]Value, 0, len(row))
	for row != "" {
		_, size := utf8.DecodeRuneInString(row)
		cells = append(cells, symbolValue(row[:size], true))
		row = row[size:]
	}
	return cells
}

func (k *tableKind) write(out []byte, v Value) []byte {
	for _, row := range items(v) {
		out = append(k.writeRow(out, row), '\n')
	}
	return out
}

func (k *tableKind) writeRow(out []byte, row Value) []byte {
	if k.cells == nil {
		return writeTokens(out, row, k.of)
	}
	for _, cell := range items(row) {
		out = k.cells.write(out, cell)
	}
	return out
}

func (k *tableKind) check(v Value, s *scope) error {
	check, err := checkerOf(k.of, s)
	if err != nil {
		return err
	}
	if err := checkLength(items(v), k.rows, "row", s); err != nil {
		return err
	}
	for i, row := range items(v) {
		if err := k.checkRow(items(row), check, s); err != nil {
			return within(err, index(i), i)
		}
	}
	for _, count := range k.counts {
		if err := count.check(items(v), s); err != nil {
			return err
		}
	}
	return nil
}

func (k *tableKind) checkRow(cells []Value, check func(Value) error, s *scope) error {
	if err := checkLength(cells, k.columns, "cell", s); err != nil {
		return err
	}
	for i, cell := range cells {
		if err := check(cell); err != nil {
			return within(err, index(i), 0)
		}
	}
	return nil
}

func (c *symbolCount) check(rows []Value, s *scope) error {
	r, err := c.times.resolve(s)
	if err != nil {
		return err
	}
	times := 0
	for _, row := range rows {
		for _, cell := range items(row) {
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

func (k *tableKind) draw(d *drawer, s *scope) (Value, error) {
	rows, columns, sizeErr := k.sizes(s)
	// A draw that fails is charged too, and later draws depend on what is left.
	budgetErr := d.spend(int64(rows) * int64(max(columns, 1)))
	if err := cmp.Or(sizeErr, budgetErr); err != nil {
		return nil, err
	}
	cells, err := drawMany(k.of, d, s, rows*columns)
	if err != nil {
		return nil, err
	}
	arrange(d, cells, compareValues)
	if k.cells != nil && d.has(Winding) {
		k.wind(cells, columns)
	}
	if err := k.placeCounted(d, s, cells); err != nil {
		return nil, err
	}
	table := make([]Value, rows)
	for i := range table {
		table[i] = cells[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return table, nil
}

// wind closes every other row but for one end, the right and the left in turn.
func (k *tableKind) wind(cells []Value, columns int) {
	open := k.cells.values[0]
	wall := k.cells.values[len(k.cells.values)-1]
	for i := range cells {
		row, column := i/columns, i%columns
		switch {
		case row%4 == 1 && column < columns-1:
			cells[i] = wall
		case row%4 == 3 && column > 0:
			cells[i] = wall
		default:
			cells[i] = open
		}
	}
}

// placeCounted makes each counted symbol occur as often as it should.
func (k *tableKind) placeCounted(d *drawer, s *scope, cells []Value) error {
	if len(k.counts) == 0 {
		return nil
	}
	counted := func(v Value) bool {
		return slices.ContainsFunc(k.counts, func(count symbolCount) bool { return count.symbol == v })
	}
	// Counted symbols give way to the others, in the shares in which those were drawn.
	fillers := slices.DeleteFunc(slices.Clone(cells), counted)
	if len(fillers) == 0 {
		fillers = slices.DeleteFunc(slices.Clone(k.cells.values), counted)
	}
	for i, cell := range cells {
		if counted(cell) {
			cells[i] = fillers[d.random.below(len(fillers))]
		}
	}
	places := d.random.permutation(len(cells))
	for _, count := range k.counts {
		r, err := count.times.resolve(s)
		if err != nil {
			return err
		}
		r.most = min(r.most, int64(len(places)))
		times, err := d.interval(r, roleValue)
		if err != nil {
			return err
		}
		for range d.pick(times) {
			cells[places[0]] = count.symbol
			places = places[1:]
		}
	}
	return nil
}
