title: An interactor
interactor: interact.py
input:
  - secret: {int: 1..8}
tests:
  - {name: sample-1, stdin: "3\n"}
  - {name: any, count: 2}
