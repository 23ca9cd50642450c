title: Words
scoring: groups
groups:
  - {name: short, points: 30}
  - {name: long, points: 70, depends: short}
tests:
  - {name: short, count: 2, run: gen.py $seed 3}
  - {name: long, run: gen.py $seed 40}
