k = 70
print(3 * k + 1, 4 * k)
for v in range(1, 3 * k, 3):
    for middle in v + 1, v + 2:
        print(v, middle)
        print(middle, v + 3)
