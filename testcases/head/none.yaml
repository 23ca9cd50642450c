args: [-n, "0", notes.txt]
