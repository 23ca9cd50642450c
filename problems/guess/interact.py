"""An ICPC interactor: interact.py INPUT ANSWER FEEDBACK_DIR, joined to the submission."""
import sys
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


secret = int(open(sys.argv[1]).read())
for _ in range(20):
    line = sys.stdin.buffer.readline(100).strip()
    if not line.isdigit():
        reject("expected a guess")
    guess = int(line)
    print("right" if guess == secret else "higher" if secret > guess else "lower", flush=True)
    if guess == secret:
        sys.exit(42)
reject("more than 20 guesses")
