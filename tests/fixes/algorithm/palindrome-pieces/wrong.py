s = input()
pieces = 0
while s:
    k = len(s)
    while s[:k] != s[:k][::-1]:
        k -= 1
    s = s[k:]
    pieces += 1
print(pieces)
