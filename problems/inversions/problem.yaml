title: Inversions
time_limit: 2s
memory_limit: 256MB

input:
  - n: {int: 1..200000}
  - a: {list: n, of: {int: 1..1e9}}

scoring: groups
groups:
  - {name: short, points: 30, bounds: {n: 1..1000}}
  - {name: binary, points: 20, bounds: {a: 1..2}}
  - {name: full, points: 50, depends: [short, binary]}

tests:
  - {name: short/smallest, extreme: smallest}
  - {name: short/ties, count: 3, random: {n: 5..20, a: 1..5}}
  - {name: short/largest, extreme: largest}
  - {name: binary/random, extreme: largest}
  - {name: binary/reversed, extreme: [largest, reversed]}
  - {name: full/random, random: {n: 5000}}
  - {name: full/reversed, random: {a: 999999900..1e9}, extreme: [largest, reversed]}

expect:
  partially_accepted/all_pairs.py: 30
  partially_accepted/two_values.py: 20
