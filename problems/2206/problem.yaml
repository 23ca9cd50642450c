title: Break one wall
source: https://www.acmicpc.net/problem/2206
time_limit: 2s
memory_limit: 192MB
allowances:
  python: {time: x7+2s, memory: x2+32MB}
  java: {time: x2+1s, memory: +64MB}
  kotlin: {time: x2+1s, memory: +64MB}
  javascript: {time: x3+2s, memory: x2}

input:
  - n: {int: 1..1000}
    m: {int: 1..1000}
  - board: {grid: [n, m], cells: "01"}
require:
  - board[0][0] == 0 && board[n-1][m-1] == 0

# testcases/2206/edge holds small grids that each stop one mistake. No case has
# much over a million states, so that ordinary Python has room on a slow machine.
tests:
  - {name: clear, random: {n: 30, m: 40}, extreme: lowest}
  - {name: small, count: 6, random: {n: 3..8, m: 3..8}, weights: {board: {0: 3, 1: 2}}}
  - {name: maze, count: 10, run: gen.go maze 19 31 $seed}
  - {name: maze-tall, count: 4, run: gen.go maze 43 12 $seed}
  - {name: sealed, count: 4, run: gen.go maze 23 17 $seed goal}
  - {name: sealed-start, count: 2, run: gen.go maze 17 23 $seed start}
  - {name: sealed-twice, count: 2, run: gen.go maze 15 15 $seed start goal}
  - {name: tall, random: {n: 1000, m: 1}, extreme: lowest}
  - {name: wide, random: {n: 1, m: 1000}, extreme: lowest}
  - {name: strip-tall, run: gen.go maze 1000 7 $seed}
  - {name: strip-wide, run: gen.go maze 7 1000 $seed}
  - {name: vast/maze, run: gen.go maze 1000 1000 $seed}
  - {name: vast/open, extreme: [largest, lowest]}
  - {name: vast/pocket, run: gen.go pocket 1000 1000}
  - {name: vast/random, random: {n: 1000, m: 500}, weights: {board: {0: 7, 1: 3}}}
  - {name: vast/sealed, run: gen.go sparse 500 1000 $seed goal}
  - {name: vast/snake, run: gen.go snake 1000 1000}
  - {name: vast/snake-turned, run: gen.go snake 999 1000 turn goal}
  - {name: vast/solid, extreme: [largest, highest]}
  - {name: vast/stairs, run: gen.go stairs 1000 1000}

hints:
  wrong_answer/digits_not_stored.cpp: Your program answers as if there were no walls. Print the board after you have read it.
  wrong_answer/must_break.cpp: You may break a wall, but you do not have to.
  wrong_answer/never_left.cpp: A shortest path may have to go in any of the four directions.
  wrong_answer/one_visited_flag.cpp: A cell that you reached by breaking a wall may be worth reaching again without.
  wrong_answer/short_length.cpp: A winding path can be very long. Does its length fit the type that you count it in?
