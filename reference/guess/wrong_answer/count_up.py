guess, answer = 0, ""
while answer != "right":
    guess += 1
    print(guess, flush=True)
    answer = input()
