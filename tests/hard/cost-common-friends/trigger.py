k, q = 50000, 100000
print(k + 2, 2 * k, q)
for v in range(3, k + 3):
    print(1, v)
    print(2, v)
for _ in range(q):
    print(1, 2)
