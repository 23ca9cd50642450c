import itertools
import sys

prices = [int(word) for word in sys.stdin.read().split()[1:]]
for total in itertools.accumulate(prices):
    print("Total:", total)
print("Dearest:", max(prices))
