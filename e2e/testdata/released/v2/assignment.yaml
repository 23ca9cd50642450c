name: Sample week
problems: {sum: 60, words: 40, split: 10, guess: 10, largest: 10, queue: 10, shout: 10, total: 10, twice: 10}
roster: roster.csv
times: times.csv
deadline: 2026-03-20 23:59
time_zone: Asia/Seoul
late: {flat: 5%, per_day: 10%}
extensions: {20260006: 2026-03-22 23:59}
aliases: {sample-g: 20260007}
groups: {team-a: [20260008, 20260009]}
ignore: [report.pdf]
files:
  - {file: 20260002/homework.py, problem: words}
overrides:
  - {student: 20260005, problem: sum, score: 45, reason: shown on paper}
void:
  - {problem: sum, case: single, reason: the statement was unclear}
reviewed:
  - {student: 20260002, problem: split, reason: they worked together with permission}
  - {student: 20260003, problem: split, reason: they worked together with permission}
regrade_may_lower: false
forbidden: [eval]
reveal: first-failure
rubric:
  quality: 20
  proof: {points: 10, problem: sum}
marks: marks.csv
