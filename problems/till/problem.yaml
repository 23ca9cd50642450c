title: The till
time_limit: 1s
memory_limit: 128MB
prompts: ignore
scoring: cases

input:
  - n: {int: 1..8}
  - prices: {repeat: n, each: [{price: {int: 1..500}}]}

tests:
  - {name: sample-1, stdin: "3\n5\n17\n2\n"}
  - {name: one, stdin: "1\n500\n"}
  - {name: dearest-first, stdin: "4\n90\n12\n89\n1\n"}
  - {name: dearest-last, stdin: "8\n1\n2\n3\n50\n8\n13\n21\n340\n"}
  - {name: equal, stdin: "2\n7\n7\n"}
