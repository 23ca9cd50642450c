args: [-n, "1", new.txt, -o, old.txt]
