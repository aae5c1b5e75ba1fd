a = [i ^ (i >> 1) for i in range(16)]
print(4)
print(*a[:8], *(x ^ 12 for x in [0, 2, 3, 1, 5, 4, 6, 7]))
