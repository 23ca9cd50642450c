title: The shortest period
time_limit: 2s
memory_limit: 256MB

input:
  - s: {string: 1..500000, chars: a-z}

tests:
  - {name: smallest, extreme: smallest}
  - {name: binary, count: 10, random: {s: 6..16}, weights: {s: {a: 3, b: 1}}}
  - {name: fallback, count: 3, random: {s: 7..12}, weights: {s: {a: 2, b: 1}}}
  - {name: letters, random: {s: 2000}}
  - {name: equal, extreme: [largest, highest]}
  - {name: late-change, extreme: [largest, sorted], weights: {s: {a: 1, b: 0.0001}}}
  - {name: rare, extreme: largest, weights: {s: {a: 1, z: 0.001}}}

hints:
  wrong_answer/start_over.py: When a match breaks off, a shorter one may still be under way inside it.
