title: Sum
scoring: cases
input:
  - n: {int: 1..20}
  - a: {list: n, of: {int: -1000..1000}}
tests:
  - {name: positive, count: 2, random: {n: 2..9, a: 1..99}}
  - {name: negative, extreme: [largest, lowest]}
  - {name: single, extreme: smallest}
