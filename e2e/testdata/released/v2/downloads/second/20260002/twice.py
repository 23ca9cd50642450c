def twice(n):
    return 2 * abs(n)
