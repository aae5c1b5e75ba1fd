n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
guards = 0
while edges:
    busiest = max(range(1, n + 1), key=lambda x: sum(x in e for e in edges))
    edges = [e for e in edges if busiest not in e]
    guards += 1
print(guards)
