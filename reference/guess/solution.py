low, high, answer = 1, 10**6, ""
while answer != "right":
    guess = (low + high) // 2
    print(guess, flush=True)
    answer = input()
    low, high = (guess + 1, high) if answer == "higher" else (low, guess - 1)
