args: [-n, "5", notes.txt]
