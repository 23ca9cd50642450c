"""Settles a town when it is first seen, as if every toll were the same."""
n, m = map(int, input().split())
roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, toll = map(int, input().split())
    roads[a].append((b, toll))
    roads[b].append((a, toll))

paid = {1: 0}
queue = [1]
for town in queue:
    for other, toll in roads[town]:
        if other not in paid:
            paid[other] = paid[town] + toll
            queue.append(other)
print(paid[n])
