package shape

import (
	"iter"
	"slices"
	"unicode/utf8"

	"gavel/internal/course/document"
)

// A tableKind is a matrix of tokens, or a grid of characters with nothing between them.
// Its value is a list of rows or, in three dimensions, a list of layers that are such lists.
type tableKind struct {
	rows, columns formula
	// layers is nil in two dimensions. With gap, an empty line follows each layer.
	layers *formula
	gap    bool
	of     kind
	// cells is of, for a grid.
	cells *symbolKind
	// counts holds the values that occur a set number of times, as a maze's start does.
	counts    []symbolCount
	symmetric bool
	// distinct, if not nil, is all cells as one list, whose elements must differ.
	distinct *listKind
	// diagonal and border, if not nil, are the values of those cells, which may lie outside the others' range.
	diagonal, border Value
}

// dimensions are a table's sizes in one input.
type dimensions struct{ layers, rows, columns int }

// tableKeys are the keys that can only be read once the kind of the cells is known.
type tableKeys struct{ counts, diagonal, border document.Node }

// tableFields are the keys that a grid and a matrix share.
func (d *declarer) tableFields(k *tableKind, name string, later *tableKeys) document.Fields {
	return document.Fields{
		name:        d.tableSizes(k),
		"gap":       document.Bool(&k.gap),
		"symmetric": document.Bool(&k.symmetric),
		"counts":    document.Keep(&later.counts),
		"diagonal":  document.Keep(&later.diagonal),
		"border":    document.Keep(&later.border),
	}
}

func (d *declarer) tableSizes(k *tableKind) document.Reader {
	const advice = "give two sizes, like [n, m], or three, with the number of layers first"
	return func(n document.Node) error {
		if sizes, _ := n.Items(); len(sizes) == 3 {
			k.layers = &formula{}
			return d.sizes(advice, k.layers, &k.rows, &k.columns)(n)
		}
		return d.sizes(advice, &k.rows, &k.columns)(n)
	}
}

func (d *declarer) declareMatrix(n document.Node, path string) (kind, error) {
	k := &tableKind{}
	var later tableKeys
	var of document.Node
	fields := d.tableFields(k, "matrix", &later)
	fields["of"] = document.Keep(&of)
	var distinct bool
	fields["distinct"] = document.Bool(&distinct)
	err := fields.Read(n)
	if err != nil {
		return nil, err
	}
	if k.of, err = d.element(n, of, path); err != nil {
		return nil, err
	}
	if distinct {
		k.distinct = &listKind{of: k.of, distinct: true}
	}
	return k, d.finishTable(k, later, path, n)
}

func (d *declarer) declareGrid(n document.Node, path string) (kind, error) {
	k := &tableKind{cells: &symbolKind{}}
	k.of = k.cells
	var later tableKeys
	fields := d.tableFields(k, "grid", &later)
	fields["cells"] = readAlphabet(&k.cells.alphabet, path, true)
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if k.cells.symbols == nil {
		return nil, n.Errorf(`say what the cells are, like cells: "01"`)
	}
	return k, d.finishTable(k, later, path, n)
}

func (d *declarer) finishTable(k *tableKind, later tableKeys, path string, n document.Node) error {
	var err error
	if k.diagonal, err = k.readCell(later.diagonal); err != nil {
		return err
	}
	if k.border, err = k.readCell(later.border); err != nil {
		return err
	}
	if err := d.readCounts(k, later.counts, path); err != nil {
		return err
	}
	isSquare := k.rows.text == k.columns.text
	switch {
	case (k.symmetric || k.diagonal != nil) && !isSquare:
		return n.Errorf("symmetric and diagonal need as many rows as columns, like [n, n]")
	case k.symmetric && len(k.counts) > 0:
		return n.Errorf("a symmetric table cannot have counts; say them under require")
	case k.distinct != nil && (k.symmetric || k.diagonal != nil || k.border != nil || len(k.counts) > 0):
		return n.Errorf("cells that all differ cannot also be symmetric, or have a diagonal, a border or counts")
	case k.gap && k.layers == nil:
		return n.Errorf("gap puts an empty line after each layer; give three sizes, or remove it")
	}
	return nil
}

// readCell reads one cell's value from the manifest. It gives nil for a key that is absent.
func (k *tableKind) readCell(n document.Node) (Value, error) {
	if !n.Present() {
		return nil, nil //nolint:nilnil // The key is optional.
	}
	if k.cells == nil {
		return readToken(k.of, n)
	}
	spelt, err := n.Text()
	if err == nil && (utf8.RuneCountInString(spelt) != 1 || spelt == " ") {
		return nil, n.Errorf("%q is not one character", spelt)
	}
	return symbolValue(spelt, true), err
}

func (k *tableKind) dimensions(s *scope) (dimensions, error) {
	size := dimensions{layers: 1}
	var err error
	if k.layers != nil {
		if size.layers, err = k.layers.count(s); err != nil {
			return size, err
		}
	}
	if size.rows, err = k.rows.count(s); err != nil {
		return size, err
	}
	size.columns, err = k.columns.count(s)
	return size, err
}

// rank is the number of a table's dimensions.
func (k *tableKind) rank() int {
	if k.layers == nil {
		return 2
	}
	return 3
}

// layersOf views any table as a list of layers.
func (k *tableKind) layersOf(v Value) []Value {
	if k.layers == nil {
		return []Value{v}
	}
	return items(v)
}

// fromLayers undoes layersOf.
func (k *tableKind) fromLayers(layers []Value) Value {
	if k.layers == nil {
		return layers[0]
	}
	return layers
}

// rowsOf gives the cells of each row of each layer.
func (k *tableKind) rowsOf(v Value) iter.Seq[[]Value] {
	return func(yield func([]Value) bool) {
		for _, layer := range k.layersOf(v) {
			for _, row := range items(layer) {
				if !yield(items(row)) {
					return
				}
			}
		}
	}
}

// fixedCell is the value that a cell must have, or nil if it is free.
func (k *tableKind) fixedCell(row, column int, size dimensions) Value {
	if k.border != nil && (row == 0 || column == 0 || row == size.rows-1 || column == size.columns-1) {
		return k.border
	}
	if row == column {
		return k.diagonal
	}
	return nil
}

// eachPart visits the cells whose values do not follow from the description or from another cell.
func (k *tableKind) eachPart(v Value, s *scope, visit partVisitor) {
	for _, layer := range k.layersOf(v) {
		rows := items(layer)
		for i, row := range rows {
			size := dimensions{rows: len(rows), columns: len(items(row))}
			for j := range size.columns {
				if k.fixedCell(i, j, size) == nil && (!k.symmetric || i <= j) {
					visit(place{list: items(row), index: j}, k.of, s)
				}
			}
		}
	}
}

// conform sets the cells that are not free.
func (k *tableKind) conform(v Value) {
	if !k.symmetric && k.diagonal == nil && k.border == nil {
		return
	}
	for _, layer := range k.layersOf(v) {
		rows := items(layer)
		for i, row := range rows {
			cells := items(row)
			size := dimensions{rows: len(rows), columns: len(cells)}
			for j := range cells {
				if fixed := k.fixedCell(i, j, size); fixed != nil {
					cells[j] = fixed
				} else if k.symmetric && j < i && size.rows == size.columns {
					cells[j] = items(rows[j])[i]
				}
			}
		}
	}
}

func (k *tableKind) read(r *reader, s *scope) (Value, error) {
	size, err := k.dimensions(s)
	if err != nil {
		return nil, err
	}
	readRow := func() (Value, error) {
		if k.cells == nil || size.columns == 0 {
			return r.tokens(size.columns, k.of, s)
		}
		token, err := r.token()
		return k.splitCells(string(token)), err
	}
	layers := make([]Value, 0, min(size.layers, len(r.rest)+1))
	for i := range size.layers {
		layer, err := r.rows(size.rows, readRow)
		if err == nil && k.gap {
			r.nextLine()
			err = r.endLine()
		}
		if err != nil {
			return nil, k.atLayer(err, i, size)
		}
		layers = append(layers, layer)
	}
	return k.fromLayers(layers), nil
}

func (k *tableKind) atLayer(err error, i int, size dimensions) error {
	if k.layers == nil {
		return err
	}
	lines := size.rows
	if k.gap {
		lines++
	}
	return within(err, index(i), i*lines)
}

// splitCells takes a grid's row apart.
func (k *tableKind) splitCells(row string) []Value {
	cells := make([]Value, 0, len(row))
	for row != "" {
		_, size := utf8.DecodeRuneInString(row)
		// The alphabet's own value takes no new memory.
		if i := slices.Index(k.cells.symbols[:min(len(k.cells.symbols), 16)], row[:size]); i >= 0 {
			cells = append(cells, k.cells.values[i])
		} else {
			cells = append(cells, symbolValue(row[:size], true))
		}
		row = row[size:]
	}
	return cells
}

func (k *tableKind) write(out []byte, v Value) []byte {
	for _, layer := range k.layersOf(v) {
		for _, row := range items(layer) {
			out = append(k.writeRow(out, row), '\n')
		}
		if k.gap {
			out = append(out, '\n')
		}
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

func (k *tableKind) cut(v Value, c cut, _ *scope) Value {
	layers := k.layersOf(v)
	for i, layer := range layers {
		if c.shortens(k.columns) {
			layers[i] = mapEach(layer, c.apply)
		}
		layers[i] = c.along(k.rows, layers[i])
	}
	if k.layers != nil && c.shortens(*k.layers) {
		return c.apply(layers)
	}
	return k.fromLayers(layers)
}

func (k *tableKind) traits() traits {
	t := sequenceOf(k.of)
	t.takesLines, t.endsLine = true, true
	return t
}

func (k *tableKind) count(v Value, counts map[string]int64) {
	unit := "value"
	if k.cells != nil {
		unit = "cell"
	}
	for row := range k.rowsOf(v) {
		counts[unit] += int64(len(row))
	}
}

func (k *tableKind) repair(at place, s *scope) {
	k.eachPart(at.get(), s, repairPart)
	k.conform(at.get())
}

func (k *tableKind) randomPart(at place, s *scope, r *random) (place, kind, *scope) {
	part := at
	for range k.rank() {
		if len(items(part.get())) == 0 {
			return at, k, s
		}
		part = part.pick(r)
	}
	return part, k.of, s
}
