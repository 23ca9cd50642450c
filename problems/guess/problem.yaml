title: Guess the number
time_limit: 1s
memory_limit: 256MB
interactor: interact.py

input:
  - secret: {int: 1..1e6}

tests:
  - {name: lowest, extreme: smallest}
  - {name: highest, extreme: largest}
  - {name: random, count: 4}
