import sys

state, count = map(int, sys.argv[1:])
words = []
for _ in range(count):
    state = (state * 48271 + 1) % 2147483647
    words.append("w" + str(state % 1000))
print(*words)
