n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
best = n
for mask in range(1 << n):
    if all(mask >> (u - 1) & 1 or mask >> (v - 1) & 1 for u, v in edges):
        best = min(best, mask.bit_count())
print(best)
