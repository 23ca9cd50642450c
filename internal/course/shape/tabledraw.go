package shape

import (
	"cmp"
	"slices"
)

func (k *tableKind) draw(d *drawer, s *scope) (Value, error) {
	size, sizeErr := k.dimensions(s)
	rowCount := min(int64(size.layers)*int64(size.rows), maxValues+1)
	// A draw that fails is charged too, and later draws depend on what is left.
	budgetErr := d.spend(rowCount * int64(max(size.columns, 1)))
	if err := cmp.Or(sizeErr, budgetErr); err != nil {
		return nil, err
	}
	cells, err := cmp.Or(k.distinct, &listKind{of: k.of}).drawElements(d, s, int(rowCount)*size.columns)
	if err != nil {
		return nil, err
	}
	var ends []int
	if d.has(Winding) && len(cells) > 0 {
		ends = k.wind(d, cells, size)
	}
	if err := k.placeCounted(d, s, cells, size, ends); err != nil {
		return nil, err
	}
	layers := make([]Value, size.layers)
	for i := range layers {
		rows := make([]Value, size.rows)
		for j := range rows {
			rows[j] = slices.Clip(cells[:size.columns])
			cells = cells[size.columns:]
		}
		layers[i] = rows
	}
	table := k.fromLayers(layers)
	k.conform(table)
	return table, nil
}

// A corridor says which values a winding table has where.
type corridor struct {
	open, wall Value
	// start, if not nil, stands at one end.
	start Value
}

// maxMazeSymbols is the most symbols that a table can have and still be taken for a maze.
const maxMazeSymbols = 4

// corridors lists each way to read a table's symbols as a maze, since a description does not say which is the wall.
func (k *tableKind) corridors() []corridor {
	symbols := k.uncounted()
	if len(symbols) > maxMazeSymbols {
		return nil
	}
	if len(symbols) == maxMazeSymbols {
		symbols = slices.Delete(symbols, 2, 3)
	}
	var corridors []corridor
	for _, open := range symbols {
		for _, wall := range slices.Backward(symbols) {
			if wall == open {
				continue
			}
			c := corridor{open: open, wall: wall}
			for _, other := range symbols {
				if other != open && other != wall {
					c.start = other
				}
			}
			corridors = append(corridors, c)
		}
	}
	return corridors
}

// wind makes the cells one long way, and returns the positions of its ends if counted symbols belong there.
func (k *tableKind) wind(d *drawer, cells []Value, size dimensions) (ends []int) {
	corridors := k.corridors()
	if len(corridors) == 0 || k.distinct != nil {
		windSorted(cells, size)
		return nil
	}
	return k.dig(cells, size, corridors[d.variantOf(len(corridors))])
}

// dig closes every other row inside the border but for one end, the right and the left in turn.
func (k *tableKind) dig(cells []Value, size dimensions, c corridor) (ends []int) {
	margin := 0
	if k.border != nil {
		margin = 1
	}
	rows, columns := size.rows-2*margin, size.columns-2*margin
	if rows < 1 || columns < 1 {
		return nil
	}
	for i := range cells {
		row, column := i/size.columns%size.rows-margin, i%size.columns-margin
		switch {
		case row%4 == 1 && column < columns-1:
			cells[i] = c.wall
		case row%4 == 3 && column > 0:
			cells[i] = c.wall
		default:
			cells[i] = c.open
		}
	}
	first := margin*size.columns + margin
	last := first + (rows-1)*size.columns
	if (rows-1)%4 < 2 {
		last += columns - 1
	}
	if c.start != nil {
		cells[first] = c.start
	}
	return slices.Compact([]int{first, last})
}

// windSorted makes the values fall along one way through all rows, to the right and the left in turn.
func windSorted(cells []Value, size dimensions) {
	slices.SortFunc(cells, func(a, b Value) int { return compareValues(b, a) })
	for start := size.columns; start < len(cells); start += 2 * size.columns {
		slices.Reverse(cells[start : start+size.columns])
	}
}
