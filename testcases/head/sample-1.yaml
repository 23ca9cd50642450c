args: [-n, "2", notes.txt]
