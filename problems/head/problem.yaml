title: The first lines of a file
time_limit: 1s
memory_limit: 128MB
compare: exact
check: [stdout, stderr, exit, files]
scoring: cases

tests:
  - {name: sample-1, args: [-n, "2", notes.txt], files: {notes.txt: "a\nb\nc\n"}}
  - {name: sample-2, args: [-n, "1", notes.txt, -o, first.txt], files: {notes.txt: "a\nb\n"}}
  - {name: short, args: [-n, "5", notes.txt], files: {notes.txt: "a\n\nb\n"}}
  - {name: none, args: [-n, "0", notes.txt], files: {notes.txt: "a\n"}}
  - {name: unfinished, args: [-n, "2", my notes.txt], files: {my notes.txt: "a\nb"}}
  - {name: replaces, args: [-n, "1", new.txt, -o, old.txt], files: {new.txt: "new\n", old.txt: "an older text\n"}}
  - {name: no-file, args: [-n, "1", absent.txt]}
