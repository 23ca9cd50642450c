input()
print(sum(map(int, input().split())), end="\n")
