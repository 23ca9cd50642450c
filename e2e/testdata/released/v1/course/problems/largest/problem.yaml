title: A function with the default cases
function: int solution(int[] a)
input:
  - n: {int: 1..6}
  - a: {list: n, of: {int: -99..99}}
