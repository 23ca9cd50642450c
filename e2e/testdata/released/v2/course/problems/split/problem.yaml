title: A checker
checker: check.py
input:
  - n: {int: 2..99}
tests:
  - {name: sample-1, stdin: "4\n"}
  - {name: any, count: 2}
