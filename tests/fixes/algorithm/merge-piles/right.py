n = int(input())
a = list(map(int, input().split()))
cost = [[0] * (n + 1) for _ in range(n + 1)]
for size in range(2, n + 1):
    for i in range(n - size + 1):
        j = i + size
        cost[i][j] = sum(a[i:j]) + min(cost[i][k] + cost[k][j] for k in range(i + 1, j))
print(cost[0][n])
