args: [-n, "2", my notes.txt]
