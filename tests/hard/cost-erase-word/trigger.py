k = 100000
print("a" * k + "bc" * k)
