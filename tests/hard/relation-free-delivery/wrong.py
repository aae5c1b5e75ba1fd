total = 0
for _ in range(int(input())):
    price, amount = map(int, input().split())
    total += price * amount
print(total if total > 2_000_000 else total + 3000)
