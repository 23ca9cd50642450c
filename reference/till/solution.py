prices = []
for i in range(int(input("How many items? "))):
    prices.append(int(input(f"Price {i + 1}: ")))
    print("Total:", sum(prices))
print("Dearest:", max(prices))
