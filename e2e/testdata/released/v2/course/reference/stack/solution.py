total = size = 0
for _ in range(int(input())):
    words = input().split()
    if words[0] == "push":
        total += int(words[1])
        size += 1
    else:
        print(size)
print(total)
