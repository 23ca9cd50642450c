print(min(9, len(input().split())))
