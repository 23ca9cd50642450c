args: [in.txt, out.txt]
