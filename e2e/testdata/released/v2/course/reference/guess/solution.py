for guess in range(1, 9):
    print(guess, flush=True)
    if input() == "right":
        break
