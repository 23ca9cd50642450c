//go:build ignore

// Boards makes and checks boards for problem 60063.
//
//	boards.go wind|turns|snake SIZE SEED   prints a board
//	boards.go check                        fails unless the robot gets through the board on standard input
package main

import (
	"encoding/json"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
)

type board [][]int

// A pose is the robot's upper or left cell, and 1 if it stands upright.
type pose struct{ row, column, upright int }

func (b board) fits(p pose) bool {
	row, column := p.row+p.upright, p.column+1-p.upright
	return p.row >= 0 && p.column >= 0 && row < len(b) && column < len(b) && b[p.row][p.column]+b[row][column] == 0
}

// route gives the seconds that the robot needs, or -1, and the turns on one way that takes so long.
func (b board) route() (seconds, turns int) {
	type visit struct {
		pose
		seconds, turns int
	}
	n := len(b)
	seen := make([]bool, 2*n*n)
	for queue := []visit{{}}; len(queue) > 0 && b.fits(pose{}); queue = queue[1:] {
		at := queue[0]
		if at.row+at.upright == n-1 && at.column+1-at.upright == n-1 {
			return at.seconds, at.turns
		}
		reach := func(p pose, turned int) {
			if i := (p.row*n+p.column)*2 + p.upright; !seen[i] {
				seen[i], queue = true, append(queue, visit{p, at.seconds + 1, at.turns + turned})
			}
		}
		for _, step := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			slid := pose{at.row + step[0], at.column + step[1], at.upright}
			if !b.fits(slid) {
				continue
			}
			reach(slid, 0)
			// A turn needs the same free square as a slide sideways.
			if sideways := step[at.upright] != 0; sideways {
				corner := pose{min(at.row, slid.row), min(at.column, slid.column), 1 - at.upright}
				reach(corner, 1)
				reach(pose{corner.row + at.upright, corner.column + 1 - at.upright, corner.upright}, 1)
			}
		}
	}
	return -1, 0
}

// harden flips cells at random, and keeps each flip that leaves the way through no easier.
func (b board) harden(random *rand.PCG, turnWeight int) {
	n, best := uint64(len(b)), 0
	for range min(40*n*n, 60_000_000/(n*n)) {
		cell := &b[random.Uint64()%n][random.Uint64()%n]
		*cell ^= 1
		if seconds, turns := b.route(); seconds >= 0 && seconds+turnWeight*turns >= best {
			best = seconds + turnWeight*turns
		} else {
			*cell ^= 1
		}
	}
}

// snake leaves lanes one cell wide, with just the room to turn at each end.
func (b board) snake() {
	n := len(b)
	for row := 1; row < n-1; row += 2 {
		for column := range n - 2 {
			b[row][column+row/2%2*2] = 1
		}
	}
}

func main() {
	var b board
	if os.Args[1] == "check" {
		if err := json.NewDecoder(os.Stdin).Decode(&b); err != nil {
			log.Fatal(err)
		}
		if seconds, _ := b.route(); seconds < 0 {
			log.SetFlags(0)
			log.Fatal("the robot cannot get through")
		}
		return
	}
	n, _ := strconv.Atoi(os.Args[2])
	seed, _ := strconv.ParseUint(os.Args[3], 10, 64)
	for range n {
		b = append(b, make([]int, n))
	}
	switch random := rand.NewPCG(seed, 60063); os.Args[1] {
	case "wind":
		b.harden(random, 0)
	case "turns":
		b.harden(random, 3)
	default:
		b.snake()
	}
	if err := json.NewEncoder(os.Stdout).Encode(b); err != nil {
		log.Fatal(err)
	}
}
