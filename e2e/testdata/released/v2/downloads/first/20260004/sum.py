# Only the first download has this.
input()
print(sum(int(a) for a in input().split()))
