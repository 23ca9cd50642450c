# A program that a second student has too, long enough for gavel to list the two as copies.
print(int(input()) - 1, 1)
