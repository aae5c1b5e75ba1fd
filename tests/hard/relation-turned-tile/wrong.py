def turn(tile):
    return ["".join(row) for row in zip(*tile[::-1])]


n = int(input())
a = [input() for _ in range(n)]
b = [input() for _ in range(n)]
views = [a[::-1], [row[::-1] for row in a]]
for _ in range(4):
    views.append(a)
    a = turn(a)
print("YES" if b in views else "NO")
