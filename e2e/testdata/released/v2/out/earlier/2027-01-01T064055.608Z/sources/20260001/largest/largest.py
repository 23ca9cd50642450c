def solution(a):
    return max(a)
