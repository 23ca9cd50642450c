problems: {sum: 60, words: 40}
roster: roster.csv
times: times.csv
deadline: 2026-03-20 23:59
time_zone: Asia/Seoul
late: {flat: 5%, per_day: 10%}
extensions: {20260006: 2026-03-22 23:59}
aliases: {sample-g: 20260007}
files:
  - {file: 20260002/homework.py, problem: words}
overrides:
  - {student: 20260005, problem: sum, score: 45, reason: shown on paper}
void:
  - {problem: sum, case: single, reason: the statement was unclear}
regrade_may_lower: false
forbidden: [eval]
reveal: first-failure
