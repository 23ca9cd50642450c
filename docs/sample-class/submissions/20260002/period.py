"""A sample submission that takes only periods that divide the length."""
s = input()
print((s + s).index(s, 1))
