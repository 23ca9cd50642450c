title: Move the robot
source: https://school.programmers.co.kr/learn/courses/30/lessons/60063
time_limit: 10s
memory_limit: 512MB
# Programmers accepts solutions that search a list of the visited poses, which is slow on an open board.
allowances:
  python: {time: x10}
  java: {time: x4}
  kotlin: {time: x4}
function: int solution(int[][] board)

input:
  - n: {int: 5..100}
  - board: {grid: [n, n], cells: "01"}
require:
  - board[0][0] == 0 && board[0][1] == 0 && board[n-1][n-1] == 0
# No description can say that the robot gets through.
validator: boards.go check

tests:
  - {name: small, count: 8, random: {n: 5..7}, weights: {board: {0: 3, 1: 1}}}
  - {name: small-open, random: {n: 5}, extreme: lowest}
  - {name: tight, count: 8, run: boards.go wind 8 $seed}
  - {name: tight-medium, count: 8, run: boards.go wind 15 $seed}
  - {name: tight-wide, count: 4, run: boards.go wind 30 $seed}
  - {name: turns, count: 6, run: boards.go turns 20 $seed}
  - {name: vast/open, extreme: [largest, lowest]}
  - {name: vast/random, count: 3, extreme: largest, weights: {board: {0: 4, 1: 1}}}
  - {name: vast/snake, run: boards.go snake 100 0}
  - {name: vast/winding, run: boards.go wind 100 $seed}

hints:
  wrong_answer/depth_first_memo.cpp: The first way that you find to a position need not be the shortest.
  wrong_answer/ends_level.cpp: The robot may reach the goal either way round.
  wrong_answer/no_sweep_check.cpp: A turn also passes over a cell on which it does not end.
  wrong_answer/seen_by_cell.cpp: The robot can be on the same cell in two ways, and they lead to different moves.
