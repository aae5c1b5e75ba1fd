n, c = map(int, input().split())
w = list(map(int, input().split()))
best = [(1, 0)]
for mask in range(1, 1 << n):
    options = []
    for i, x in enumerate(w):
        if mask >> i & 1:
            k, load = best[mask ^ (1 << i)]
            options.append((k, load + x) if load + x <= c else (k + 1, x))
    best.append(min(options))
print(best[-1][0])
