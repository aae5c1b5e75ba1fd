k = 123456789
while float(9 * k * k) + float(16 * k * k) == float(25 * k * k):
    k += 1
print(3 * k, 4 * k, 5 * k)
