# A sample student wrote this.
input()
print(sum(map(int, input().split())))
