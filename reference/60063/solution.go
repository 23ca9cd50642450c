//go:build ignore

// A breadth-first search over the pairs of cells that the robot can cover.
package main

type cell struct{ row, column int }

// A pose holds its upper or left cell first.
type pose [2]cell

func newPose(a, b cell) pose {
	if a.row > b.row || a.column > b.column {
		return pose{b, a}
	}
	return pose{a, b}
}

func solution(board [][]int) int {
	n := len(board)
	open := func(c cell) bool {
		return 0 <= c.row && c.row < n && 0 <= c.column && c.column < n && board[c.row][c.column] == 0
	}
	start := pose{{0, 0}, {0, 1}}
	seconds := map[pose]int{start: 0}
	for queue := []pose{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at[1] == (cell{n - 1, n - 1}) {
			return seconds[at]
		}
		for _, step := range []cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			a := cell{at[0].row + step.row, at[0].column + step.column}
			b := cell{at[1].row + step.row, at[1].column + step.column}
			if !open(a) || !open(b) {
				continue
			}
			moves := []pose{{a, b}}
			// Where it can slide sideways, it can also turn that way about either cell.
			if a != at[1] && b != at[0] {
				moves = append(moves, newPose(at[0], a), newPose(at[1], b))
			}
			for _, next := range moves {
				if _, seen := seconds[next]; !seen {
					seconds[next] = seconds[at] + 1
					queue = append(queue, next)
				}
			}
		}
	}
	return -1
}

// gavel calls solution. This lets the file build by itself too.
func main() { println(solution([][]int{{0, 0}, {0, 0}})) }
