title: The second way of drawing, with its default cases
draw: 2
input:
  - n: {int: 1..8}
  - commands:
      repeat: n
      each:
        - op:
            one_of:
              push: {x: {int: 0..9}}
              size: {}
