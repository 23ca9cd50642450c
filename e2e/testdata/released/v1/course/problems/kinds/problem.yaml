title: Every kind of input
input:
  - n: {int: 3..8}
    m: {int: "n..min(n * (n - 1) / 2, 12)"}
  - ratio: {float: 0..1.5, decimals: 3}
  - word: {string: 1..12, chars: a-f}
  - order: {choice: [push, pop, peek]}
  - any: {list: n, of: {int: -1e9..1e9}}
  - rising: {list: n, of: {int: 1..50}, distinct: true, sorted: true}
  - places: {permutation: n, base: 0}
  - board: {grid: [n, m], cells: ".#S", counts: {S: 1}}
  - table: {matrix: [2, n], of: {int: 0..9}}
  - branches: {tree: n, weight: 1..9}
  - roads: {graph: [n, m], connected: true}
  - arrows: {graph: [n, n], directed: true, acyclic: true}
  - q: {int: 1..4}
  - queries:
      repeat: q
      each:
        - l: {int: 1..n}
          r: {int: 1..n}
require:
  - all(queries, .l != .r)
  - n * m <= 80
tests:
  - {name: any, count: 2}
  - {name: narrow, random: {n: 4..5, any: 0..9}, weights: {board: {".": 3, "#": 1, S: 1}}}
  - {name: smallest, extreme: smallest}
  - {name: path, extreme: [largest, path, sorted]}
  - {name: star, extreme: [largest, star, reversed]}
  - {name: highest, extreme: highest}
