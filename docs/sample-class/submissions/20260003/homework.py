"""A sample submission whose name does not say what it is for."""
print(-1)
