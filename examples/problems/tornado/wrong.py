"""Tornado, with a mistake: it takes what is left after the rounded shares to be 55%."""

SHARES = [(-1, 1, 1), (0, 1, 7), (0, 2, 2), (1, 1, 10)]
SHARES += [(ahead, -aside, percent) for ahead, aside, percent in SHARES]
SHARES += [(2, 0, 5), (1, 0, 55)]

n = int(input())
sand = [list(map(int, input().split())) for _ in range(n)]
r = c = n // 2
dr, dc, lost = 0, -1, 0
for leg in range(2, 2 * n + 1):
    for _ in range(min(leg // 2, n - 1)):
        r, c = r + dr, c + dc
        amount, sand[r][c] = sand[r][c], 0
        for ahead, aside, percent in SHARES:
            row, column = r + ahead * dr + aside * dc, c + ahead * dc + aside * dr
            if 0 <= row < n and 0 <= column < n:
                sand[row][column] += amount * percent // 100
            else:
                lost += amount * percent // 100
    dr, dc = -dc, dr
print(lost)
