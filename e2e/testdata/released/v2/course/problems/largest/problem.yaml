title: A function
function: int solution(int[] a)
draw: 2
input:
  - n: {int: 1..6}
  - a: {list: n, of: {int: -99..99}}
tests:
  - {name: any, count: 2}
  - {name: lowest, extreme: [largest, lowest]}
