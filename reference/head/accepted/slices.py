import sys

count, name, *option = sys.argv[2:]
try:
    with open(name) as source:
        lines = source.readlines()[: int(count)]
except OSError:
    sys.exit(f"head: cannot open {name}")
with open(option[1], "w") if option else sys.stdout as target:
    target.writelines(lines)
