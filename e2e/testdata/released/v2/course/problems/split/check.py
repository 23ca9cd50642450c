import sys

n = int(open(sys.argv[1]).read())
parts = sys.stdin.read().split()
is_right = len(parts) == 2 and all(p.isdigit() and int(p) > 0 for p in parts) and sum(map(int, parts)) == n
sys.exit(42 if is_right else 43)
