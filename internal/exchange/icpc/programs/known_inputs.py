#!/usr/bin/env python3
"""Accepts the inputs that were exported, by their SHA-256, and no others."""
import hashlib
import sys

KNOWN: list[str] = """
DIGESTS
""".split()

sys.exit(42 if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() in KNOWN else 43)
