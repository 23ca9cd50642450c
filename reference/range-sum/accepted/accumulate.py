import sys
from itertools import accumulate

n, q, *rest = map(int, sys.stdin.read().split())
prefix = [0, *accumulate(rest[:n])]
print("\n".join(str(prefix[r] - prefix[l - 1]) for l, r in zip(rest[n::2], rest[n + 1 :: 2])))
