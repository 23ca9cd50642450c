title: A ring buffer
time_limit: 1s
memory_limit: 256MB
languages: [python]

suite:
  framework: pytest
  files: tests
  samples: [test_samples]

scoring: groups
groups:
  - {name: order, points: 60, cases: [TestOrder], scoring: cases}
  - {name: errors, points: 20, cases: [TestErrors], scoring: cases}
  - {name: speed, points: 20, cases: [test_large_buffer]}

expect:
  wrong_answer/drops_the_newest.py: 60
  wrong_answer/silent_when_empty.py: 90
  time_limit_exceeded/copies_each_time.py: 80
