cents = 0
for _ in range(int(input())):
    time, price = input().split()
    if int(time[:2]) < 12:
        cents += int(float(price) * 100)
print(cents)
