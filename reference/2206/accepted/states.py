"""A breadth-first search over (row, column, wall broken), with a distance for each state."""
from collections import deque


def shortest(board: list[str]) -> int:
    rows, columns = len(board), len(board[0])
    length = [[[0] * columns for _ in range(rows)] for _ in range(2)]
    length[0][0][0] = 1
    queue = deque([(0, 0, 0)])
    while queue:
        row, column, broken = queue.popleft()
        here = length[broken][row][column]
        if row == rows - 1 and column == columns - 1:
            return here
        for r, c in ((row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)):
            if 0 <= r < rows and 0 <= c < columns:
                b = broken + (board[r][c] == "1")
                if b < 2 and not length[b][r][c]:
                    length[b][r][c] = here + 1
                    queue.append((r, c, b))
    return -1


n, m = map(int, input().split())
print(shortest([input() for _ in range(n)]))
