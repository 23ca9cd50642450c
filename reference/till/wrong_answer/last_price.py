total = 0
for _ in range(int(input("Items: "))):
    price = int(input("Price: "))
    total += price
    print("Total:", total)
print("Dearest:", price)
