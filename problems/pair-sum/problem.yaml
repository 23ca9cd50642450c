title: A pair with a sum
time_limit: 2s
memory_limit: 256MB
checker: check.py

input:
  - n: {int: 2..2000}
    k: {int: 2..2000}
  - a: {list: n, of: {int: 1..1000}}

tests:
  - {name: small, count: 8, random: {n: 2..6, k: 2..12, a: 1..6}}
  - {name: lowest, random: {k: 2}, extreme: [largest, lowest]}
  - {name: highest, extreme: [largest, highest]}
  - {name: random, count: 2}

hints:
  wrong_answer/same_position.py: The two positions must differ, even if one number is half of the sum.
