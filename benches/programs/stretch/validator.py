n = int(input())
numbers = list(map(int, input().split()))
assert 1 <= n <= 100_000 and len(numbers) == n
assert all(-1000 <= x <= 1000 for x in numbers)
