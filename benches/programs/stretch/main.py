input()
best, here = -1000, 0
for x in map(int, input().split()):
    here = max(here, 0) + x
    best = max(best, here)
print(best)
