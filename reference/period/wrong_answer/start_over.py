"""Drops the whole match at a mismatch, and so misses a shorter one inside it."""
s = input()
k = 0
for letter in s[1:]:
    k = k + 1 if letter == s[k] else int(letter == s[0])
print(len(s) - k)
