title: A cache that forgets
time_limit: 1s
memory_limit: 256MB

class: Cache(int capacity)
methods:
  - int get(int key)
  - void put(int key, int value)

input:
  - capacity: {int: 1..1000}
  - calls:
      repeat: 1..5000
      each:
        - call:
            one_of:
              get: {key: {int: 0..2000}}
              put: {key: {int: 0..2000}, value: {int: 0..99}}

tests:
  - {name: smallest, extreme: smallest}
  - {name: small, count: 4, random: {capacity: 1..3, calls: 30..40, calls.get.key: 0..4, calls.put.key: 0..4}}
  - {name: edges, random: {calls: 200}, extreme: edges}
  - {name: largest, extreme: largest}

hints:
  wrong_answer/get_is_no_use.py: Reading a key is a use of it too.
