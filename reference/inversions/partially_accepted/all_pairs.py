"""Tries every pair, which is fast enough for the short lists only."""
input()
a = list(map(int, input().split()))
assert len(a) <= 1000
print(sum(x > y for i, x in enumerate(a) for y in a[i + 1 :]))
