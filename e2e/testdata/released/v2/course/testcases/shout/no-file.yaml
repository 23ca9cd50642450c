args: [absent.txt, out.txt]
