# It adds to the target, and does not report a missing file by its exit status.
import sys

count, name, *option = sys.argv[2:]
try:
    with open(name) as source:
        lines = source.readlines()[: int(count)]
except OSError:
    print(f"head: cannot open {name}", file=sys.stderr)
    sys.exit(0)
with open(option[1], "a") if option else sys.stdout as target:
    target.writelines(lines)
