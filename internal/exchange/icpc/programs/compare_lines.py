#!/usr/bin/env python3
"""Compares output by lines, as gavel's `lines` and `unordered` do. It takes the default validator's flags too."""
import math
import re
import sys

flags: list[str] = sys.argv[4:]


def tolerance(name: str) -> float:
    return float(flags[flags.index(name) + 1])


def lines(data: bytes) -> list[bytes]:
    found = [line.rstrip(b" \t\r") for line in (data if "case_sensitive" in flags else data.lower()).split(b"\n")]
    while found and not found[-1]:
        found.pop()
    return sorted(filter(None, found)) if "unordered" in flags else found


def near(want: bytes, got: bytes) -> bool:
    if not all(re.fullmatch(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) and math.isfinite(float(word)) for word in (want, got)):
        return want == got
    a, b = float(want), float(got)
    return abs(a - b) <= max(tolerance("float_absolute_tolerance"), tolerance("float_relative_tolerance") * abs(a))


def same(want: bytes, got: bytes) -> bool:
    if "float_absolute_tolerance" not in flags:
        return want == got
    return len(want.split()) == len(got.split()) and all(map(near, want.split(), got.split()))


expected, actual = lines(open(sys.argv[2], "rb").read()), lines(sys.stdin.buffer.read())
sys.exit(42 if len(expected) == len(actual) and all(map(same, expected, actual)) else 43)
