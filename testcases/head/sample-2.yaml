args: [-n, "1", notes.txt, -o, first.txt]
