n, k = map(int, input().split())
seen: dict[int, int] = {}
for position, value in enumerate(map(int, input().split()), 1):
    if k - value in seen:
        print(seen[k - value], position)
        break
    seen[value] = position
else:
    print("none")
