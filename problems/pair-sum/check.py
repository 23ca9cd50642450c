"""An ICPC checker: check.py INPUT ANSWER FEEDBACK_DIR < OUTPUT."""
import sys
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


n, k, *a = map(int, open(sys.argv[1]).read().split())
possible = open(sys.argv[2]).read().split() != ["none"]
words = sys.stdin.buffer.read().split()

if words == [b"none"]:
    if possible:
        reject("there is a pair")
elif len(words) != 2 or not all(word.isdigit() and len(word) < 9 for word in words):
    reject("expected two positions")
else:
    i, j = map(int, words)
    if not (1 <= i <= n and 1 <= j <= n and i != j):
        reject(f"{i} and {j} are not two positions")
    if a[i - 1] + a[j - 1] != k:
        reject(f"the sum is {a[i - 1] + a[j - 1]}, not {k}")
    assert possible, "the expected output misses a pair"
sys.exit(42)
