title: A command with arguments and files
check: [stdout, exit, files]
scoring: cases
tests:
  - {name: sample-1, args: [in.txt, out.txt], files: {in.txt: "hello\n"}}
  - {name: replaces, args: [in.txt, out.txt], files: {in.txt: "new\n", out.txt: "old\n"}}
  - {name: no-file, args: [absent.txt, out.txt]}
