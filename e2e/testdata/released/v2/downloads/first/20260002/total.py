a = int(input("How much? "))
b = int(input("How many? "))
print("Total:", a * b)
