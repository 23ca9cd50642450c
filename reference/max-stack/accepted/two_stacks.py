import sys

values: list[int] = []
records: list[int] = []
answers: list[int] = []
for line in sys.stdin.read().splitlines()[1:]:
    if line == "max":
        answers.append(records[-1])
    elif line == "pop":
        if values[-1] == records[-1]:
            records.pop()
        answers.append(values.pop())
    else:
        x = int(line.split()[1])
        values.append(x)
        if not records or x >= records[-1]:
            records.append(x)
print(*answers, sep="\n")
