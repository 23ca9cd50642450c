title: Sums of ranges
time_limit: 2s
memory_limit: 256MB

input:
  - n: {int: 1..200000}
    q: {int: 1..200000}
  - a: {list: n, of: {int: -1e9..1e9}}
  - queries:
      repeat: q
      each:
        - l: {int: 1..n}
          r: {int: l..n}

tests:
  - {name: smallest, extreme: smallest}
  - {name: small, count: 5, random: {n: 2..8, q: 5..12, a: -9..9}}
  - {name: medium, count: 2, random: {n: 500..1000, q: 500..1000}}
  - {name: ends, random: {n: 200000, q: 100, queries.l: n-3..n}, extreme: equal}
  - {name: whole-high, random: {a: 1e9, queries.l: 1, queries.r: n}, extreme: largest}
  - {name: whole-low, random: {a: -1e9, queries.l: 1..2, queries.r: n}, extreme: largest}

hints:
  wrong_answer/narrow_sums.c: How large can a sum be? Check that it fits the type that holds it.
