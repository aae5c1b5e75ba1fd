"""A solution to ../stretch that never ends if no number is above 0."""

n = int(input())
numbers = list(map(int, input().split()))
start = 0
while numbers[start] <= 0:
    start = (start + 1) % n
best = here = 0
for x in numbers[start:]:
    here = max(here, 0) + x
    best = max(best, here)
print(best)
