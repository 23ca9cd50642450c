import sys

secret = open(sys.argv[1]).read().strip()
for _ in range(8):
    if sys.stdin.readline().strip() == secret:
        print("right", flush=True)
        sys.exit(42)
    print("wrong", flush=True)
sys.exit(43)
