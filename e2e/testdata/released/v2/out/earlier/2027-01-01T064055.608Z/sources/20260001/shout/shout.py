import sys

try:
    text = open(sys.argv[1]).read()
except OSError:
    print("cannot open", sys.argv[1])
    sys.exit(1)
with open(sys.argv[2], "w") as target:
    target.write(text.upper())
