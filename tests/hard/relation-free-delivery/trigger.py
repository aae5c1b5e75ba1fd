print(10)
for _ in range(10):
    print(25000, 8)
