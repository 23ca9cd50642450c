package shape

import "slices"

func (k *tableKind) check(v Value, s *scope) error {
	checkCell, err := checkerOf(k.of, s)
	if err != nil {
		return err
	}
	layers := k.layersOf(v)
	if k.layers != nil {
		if err := checkSize(len(layers), *k.layers, "layer", s); err != nil {
			return err
		}
	}
	for i, layer := range layers {
		if err := k.checkLayer(items(layer), checkCell, s); err != nil {
			return k.atLayer(err, i, dimensions{rows: len(items(layer))})
		}
	}
	for _, count := range k.counts {
		if err := count.check(k.rowsOf(v), s); err != nil {
			return err
		}
	}
	if k.distinct != nil {
		cells := slices.Concat(slices.Collect(k.rowsOf(v))...)
		if i, _ := k.distinct.firstRepeat(cells); i >= 0 {
			return violation("holds %v twice; all cells must differ", cells[i])
		}
	}
	return nil
}

func (k *tableKind) checkLayer(rows []Value, checkCell func(Value) error, s *scope) error {
	if err := checkSize(len(rows), k.rows, "row", s); err != nil {
		return err
	}
	for i, row := range rows {
		err := checkSize(len(items(row)), k.columns, "cell", s)
		if err == nil {
			err = k.checkRow(rows, i, checkCell)
		}
		if err != nil {
			return within(err, index(i), i)
		}
	}
	return nil
}

// checkRow checks row i, which is as long as it should be, as are those above it.
func (k *tableKind) checkRow(rows []Value, i int, checkCell func(Value) error) error {
	cells := items(rows[i])
	size := dimensions{rows: len(rows), columns: len(cells)}
	for j, cell := range cells {
		var err error
		switch fixed := k.fixedCell(i, j, size); {
		case fixed != nil && cell != fixed:
			err = violation("is %v, but must be %v there", cell, fixed)
		case fixed != nil:
		case k.symmetric && j < i && cell != items(rows[j])[i]:
			err = violation("is %v, but %s%s is %v; the two must be the same",
				cell, index(j), index(i), items(rows[j])[i])
		default:
			err = checkCell(cell)
		}
		if err != nil {
			return within(err, index(j), 0)
		}
	}
	return nil
}
