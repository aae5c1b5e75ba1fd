input()
a = list(map(int, input().split()))
valid = all((a[i] ^ a[i - 1]).bit_count() == 1 for i in range(len(a)))
print("YES" if valid else "NO")
