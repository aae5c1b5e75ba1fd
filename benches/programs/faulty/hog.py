"""A solution to ../stretch that fills the memory if no number is above 0."""

n = int(input())
numbers = list(map(int, input().split()))
skipped = []
while numbers[len(skipped) % n] <= 0:
    skipped.append(numbers[:8])
best = here = 0
for x in numbers[len(skipped) :]:
    here = max(here, 0) + x
    best = max(best, here)
print(best)
