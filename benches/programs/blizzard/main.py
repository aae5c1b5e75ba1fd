"""A right solution to BOJ 21611."""

import sys
from itertools import groupby

MOVES = {1: (-1, 0), 2: (1, 0), 3: (0, -1), 4: (0, 1)}

n, spells = map(int, sys.stdin.readline().split())
board = [list(map(int, sys.stdin.readline().split())) for _ in range(n)]

place: dict[tuple[int, int], int] = {}
row = column = n // 2
for leg in range(2 * n - 1):
    down, right = MOVES[(3, 2, 4, 1)[leg % 4]]
    for _ in range(min(leg // 2 + 1, n - 1)):
        row, column = row + down, column + right
        place[row, column] = len(place)
line = [board[r][c] for r, c in place if board[r][c]]

score = 0
for _ in range(spells):
    direction, distance = map(int, sys.stdin.readline().split())
    down, right = MOVES[direction]
    for step in range(distance, 0, -1):
        hit = place[n // 2 + down * step, n // 2 + right * step]
        del line[hit : hit + 1]
    while True:
        runs = [(len(list(run)), marble) for marble, run in groupby(line)]
        gain = sum(length * marble for length, marble in runs if length >= 4)
        if not gain:
            break
        score += gain
        line = [marble for length, marble in runs if length < 4 for _ in range(length)]
    line = [number for run in runs for number in run][: n * n - 1]
print(score)
