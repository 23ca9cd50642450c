price = int(input("Price: "))
quantity = int(input("Quantity: "))
print("Total:", price * quantity)
