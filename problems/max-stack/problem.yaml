title: The largest on a stack
time_limit: 1s
memory_limit: 256MB

input:
  - n: {int: 1..100000}
  - commands:
      repeat: n
      each:
        - op:
            one_of:
              push: {x: {int: -1e9..1e9}}
              pop: {}
              max: {}
            weights: {push: 2}
            adds: push
            removes: pop
            reads: max

tests:
  - {name: smallest, extreme: smallest}
  - {name: small, count: 4, random: {n: 8..20, commands.push.x: -3..3}}
  - {name: negative, random: {n: 50, commands.push.x: -1e9..-1}}
  - {name: edges, random: {n: 500}, extreme: edges}
  - {name: mixed, random: {commands.push.x: -99..99}, extreme: largest}
  - {name: deep, random: {commands.push.x: 1..2}, weights: {commands.op: {max: 1}}, extreme: [largest, phased]}

hints:
  wrong_answer/forgets_ties.py: The largest number may be on the stack more than once.
