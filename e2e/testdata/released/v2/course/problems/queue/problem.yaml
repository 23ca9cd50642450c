title: A class
class: Queue(int capacity)
methods:
  - bool offer(int value)
  - int take() throws
input:
  - capacity: {int: 1..3}
  - calls:
      repeat: 1..8
      each:
        - call:
            one_of:
              offer: {value: {int: 0..9}}
              take: {}
