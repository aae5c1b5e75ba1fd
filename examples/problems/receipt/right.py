lines = [input().split() for _ in range(int(input()))]
print(sum(int(price.replace(".", "")) for time, price in lines if time < "12:00"))
