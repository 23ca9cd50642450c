//go:build ignore

// Gen prints a map for problem 2206.
//
//	gen.go KIND ROWS COLUMNS [SEED] [start] [goal] [turn]
//
// start and goal wall that corner in, so that the break must be spent there.
// turn swaps rows and columns.
package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

const open, wall = '0', '1'

type cell struct{ row, column int }

type grid [][]byte

func newGrid(rows, columns int, isWall func(row, column int) bool) grid {
	g := make(grid, rows)
	for row := range g {
		g[row] = bytes.Repeat([]byte{open}, columns)
		for column := range g[row] {
			if isWall(row, column) {
				g[row][column] = wall
			}
		}
	}
	return g
}

func (g grid) around(c cell) []cell {
	return slices.DeleteFunc([]cell{{c.row - 1, c.column}, {c.row + 1, c.column}, {c.row, c.column - 1}, {c.row, c.column + 1}},
		func(n cell) bool { return n.row < 0 || n.column < 0 || n.row >= len(g) || n.column >= len(g[0]) })
}

func (g grid) openAround(c cell) []cell {
	return slices.DeleteFunc(g.around(c), func(n cell) bool { return g[n.row][n.column] == wall })
}

// maze digs winding corridors that never meet, so that the best wall to break may lie anywhere.
func maze(rows, columns int, random *rand.PCG) grid {
	g := newGrid(rows, columns, func(row, column int) bool { return row+column > 0 })
	for path := []cell{{0, 0}}; len(path) > 0; {
		next := slices.DeleteFunc(g.around(path[len(path)-1]), func(c cell) bool {
			return g[c.row][c.column] == open || len(g.openAround(c)) > 1
		})
		if len(next) == 0 {
			path = path[:len(path)-1]
			continue
		}
		c := next[random.Uint64()%uint64(len(next))]
		g[c.row][c.column], path = open, append(path, c)
	}
	g[rows-1][columns-2], g[rows-2][columns-1] = open, open
	return g
}

// stairs winds along the diagonals, which makes a path through two thirds of all cells.
func stairs(rows, columns int) grid {
	g := newGrid(rows, columns, func(row, column int) bool { return (row+column)%3 == 2 })
	for sum := 2; sum < rows+columns-2; sum += 3 {
		row := max(0, sum-columns+1)
		if sum%2 == 0 {
			row = min(sum, rows-1)
		}
		g[row][sum-row] = open
	}
	return g
}

func build(kind string, rows, columns int, random *rand.PCG) grid {
	switch kind {
	case "maze":
		return maze(rows, columns, random)
	case "stairs":
		return stairs(rows, columns)
	case "snake":
		return newGrid(rows, columns, func(row, column int) bool { return row%2 == 1 && column != (1-row/2%2)*(columns-1) })
	case "sparse":
		return newGrid(rows, columns, func(int, int) bool { return random.Uint64()%50 == 0 })
	case "pocket":
		// Most cells are reached both with and without a break, which overflows a queue with a place for each cell.
		return newGrid(rows, columns, func(row, column int) bool { return row == 0 && column == 1 || row > rows*4/7 })
	}
	panic("unknown kind " + kind)
}

func main() {
	var numbers []int
	for _, arg := range os.Args[2:] {
		if n, err := strconv.Atoi(arg); err == nil {
			numbers = append(numbers, n)
		}
	}
	rows, columns := numbers[0], numbers[1]
	g := build(os.Args[1], rows, columns, rand.NewPCG(uint64(numbers[len(numbers)-1]), 2206))
	for word, corner := range map[string]cell{"start": {0, 0}, "goal": {rows - 1, columns - 1}} {
		for _, c := range g.around(corner) {
			if slices.Contains(os.Args, word) {
				g[c.row][c.column] = wall
			}
		}
		g[corner.row][corner.column] = open
	}
	if slices.Contains(os.Args, "turn") {
		g = newGrid(columns, rows, func(row, column int) bool { return g[column][row] == wall })
	}
	fmt.Printf("%d %d\n%s\n", len(g), len(g[0]), bytes.Join(g, []byte("\n")))
}
