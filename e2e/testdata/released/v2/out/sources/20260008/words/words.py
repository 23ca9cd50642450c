print(len(input().strip().split()))
