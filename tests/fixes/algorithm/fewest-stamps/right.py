n, s = map(int, input().split())
values = [1, *map(int, input().split())]
best = [0]
for total in range(1, s + 1):
    best.append(1 + min(best[total - v] for v in values if v <= total))
print(best[s])
