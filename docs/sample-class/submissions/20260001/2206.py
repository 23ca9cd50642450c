"""A sample submission that forgets the walls."""
n, m = map(int, input().split())
print(n + m - 1)
