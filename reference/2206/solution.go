//go:build ignore

// A breadth-first search over (row, column, walls broken).
package main

import (
	"bufio"
	"fmt"
	"os"
)

type state struct{ row, column, broken int32 }

func shortest(board []string) int32 {
	rows, columns := int32(len(board)), int32(len(board[0]))
	// length is 0 for a state that has not been reached.
	length := make([][2]int32, rows*columns)
	length[0][0] = 1
	for queue := []state{{}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		here := length[at.row*columns+at.column][at.broken]
		if at.row == rows-1 && at.column == columns-1 {
			return here
		}
		for _, step := range [4][2]int32{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			row, column := at.row+step[0], at.column+step[1]
			if row < 0 || row >= rows || column < 0 || column >= columns {
				continue
			}
			broken := at.broken + int32(board[row][column]-'0')
			if broken < 2 && length[row*columns+column][broken] == 0 {
				length[row*columns+column][broken] = here + 1
				queue = append(queue, state{row, column, broken})
			}
		}
	}
	return -1
}

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Scan() // The rows themselves show the size.
	var board []string
	for in.Scan() {
		board = append(board, in.Text())
	}
	fmt.Println(shortest(board))
}
