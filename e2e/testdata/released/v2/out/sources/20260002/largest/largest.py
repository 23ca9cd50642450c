def solution(a):
    return max(a + [0])
