title: The cheapest route
time_limit: 2s
memory_limit: 256MB

input:
  - n: {int: 2..20000}
    m: {int: "n-1..min(40000, n*(n-1)/2)"}
  - roads: {graph: [n, m], weight: 1..1e9, connected: true}

tests:
  - {name: smallest, extreme: smallest}
  - {name: small, count: 8, random: {n: 4..9, roads: 1..20}}
  - {name: sparse, count: 4, random: {n: 100..200, m: n..2*n}}
  - {name: dense, random: {n: 60, roads: 1..1000}, extreme: largest}
  - {name: star, random: {n: 500, m: n+20}, extreme: star}
  - {name: path, random: {m: n-1}, extreme: [largest, path, highest, sorted]}
  - {name: largest, random: {roads: 1..9}, extreme: largest}

hints:
  wrong_answer/fewest_roads.py: A route with more roads may cost less.
  wrong_answer/small_infinity.cpp: How much can the dearest route cost? Your value for unreachable must be above that.
