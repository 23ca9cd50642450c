"""May use one position twice."""
n, k = map(int, input().split())
a = list(map(int, input().split()))
print(next((f"{i + 1} {a.index(k - x) + 1}" for i, x in enumerate(a) if k - x in a), "none"))
