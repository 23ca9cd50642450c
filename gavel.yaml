name: gavel examples
seed: bundled

# Korean Windows saves sources in this code page.
encoding: cp949

# The limits suit a recent server, which is about twice as fast as a 2 GHz Xeon.
machine_speed: 2000

# These are judged only in a course that names them.
languages: {csharp: {}, haskell: {}, ocaml: {}, r: {}, racket: {}, ruby: {}, typescript: {}}

defaults:
  practice: true
  # Slow languages get more room, in every problem.
  allowances:
    python: {time: x3+2s, memory: x2+32MB}
    java: {time: x2+1s, memory: +64MB}
    kotlin: {time: x2+1s, memory: +64MB}
    javascript: {time: x3+2s, memory: x2}
