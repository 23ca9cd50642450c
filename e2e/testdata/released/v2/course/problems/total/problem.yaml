title: A dialogue
prompts: ignore
near_miss: 0.5
draw: 2
input:
  - price: {int: 1..1000}
  - quantity: {int: 1..20}
tests:
  - {name: sample-1, stdin: "3\n4\n"}
  - {name: any, count: 2}
