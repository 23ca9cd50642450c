package shape

import (
	"gavel/internal/course/value"
)

func (k *tableKind) fits(t value.Type) error {
	if k.layers != nil {
		t.Depth--
	}
	if k.cells != nil && t.Depth == 1 && t.Base == value.String {
		return nil
	}
	return fitsElement(k.of, t, 2)
}

func (k *tableKind) fromArgument(v Value) (Value, error) {
	layers, err := mapItems(k.layersOf(v), func(layer Value) (Value, error) { return mapItems(layer, k.fromRow) })
	if err != nil {
		return nil, err
	}
	return k.fromLayers(items(layers)), nil
}

func (k *tableKind) measure(v Value, report func(size formula, actual int)) {
	if k.layers != nil {
		report(*k.layers, len(items(v)))
		v = firstItem(v)
	}
	report(k.rows, len(items(v)))
	report(k.columns, len(items(firstItem(v))))
}

func (k *tableKind) fromRow(row Value) (Value, error) {
	if joined, ok := row.(string); ok && k.cells != nil {
		return k.splitCells(joined), nil
	}
	return mapItems(row, func(cell Value) (Value, error) {
		if symbol, ok := cell.(string); ok && k.cells != nil {
			return symbolValue(symbol, true), nil
		}
		return k.of.fromArgument(cell)
	})
}

func (k *tableKind) toArgument(v Value, t value.Type) Value {
	if k.layers != nil {
		t = t.Elem()
	}
	toLayer := func(layer Value) Value {
		return mapEach(layer, func(row Value) Value { return k.toRow(row, t.Elem()) })
	}
	return k.fromLayers(items(mapEach(k.layersOf(v), toLayer)))
}

func (k *tableKind) toRow(row Value, rowType value.Type) Value {
	if rowType.Depth == 0 {
		return string(k.writeRow(nil, row))
	}
	return mapEach(row, func(cell Value) Value { return k.of.toArgument(cell, rowType.Elem()) })
}
