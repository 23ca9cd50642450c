"""Counts the 2s before each 1."""
input()
twos = pairs = 0
for value in input().split():
    if value == "2":
        twos += 1
    else:
        pairs += twos
print(pairs)
