p = []
for length in 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59:
    first = len(p) + 1
    p += [first + (i + 1) % length for i in range(length)]
print(len(p))
print(*p)
