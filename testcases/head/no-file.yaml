args: [-n, "1", absent.txt]
