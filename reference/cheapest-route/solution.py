"""Dijkstra's algorithm."""
from heapq import heappop, heappush

n, m = map(int, input().split())
roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, toll = map(int, input().split())
    roads[a].append((b, toll))
    roads[b].append((a, toll))

paid: dict[int, int] = {}
heap = [(0, 1)]
while n not in paid:
    total, town = heappop(heap)
    if town not in paid:
        paid[town] = total
        for other, toll in roads[town]:
            heappush(heap, (total + toll, other))
print(paid[n])
