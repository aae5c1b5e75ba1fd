"""Fishing King, with a mistake: the sharks move before the catch, and not after it."""

STEPS = {1: (-1, 0), 2: (1, 0), 3: (0, 1), 4: (0, -1)}

rows, columns, count = map(int, input().split())
sharks = {}
for _ in range(count):
    r, c, speed, heading, size = map(int, input().split())
    period = 2 * (rows - 1 if heading <= 2 else columns - 1)
    sharks[r, c] = (size, speed % period, *STEPS[heading])

score = 0
for column in range(1, columns + 1):
    before, sharks = sharks, {}
    for (r, c), (size, speed, dr, dc) in before.items():
        for _ in range(speed):
            if not (1 <= r + dr <= rows and 1 <= c + dc <= columns):
                dr, dc = -dr, -dc
            r, c = r + dr, c + dc
        if (r, c) not in sharks or sharks[r, c][0] < size:
            sharks[r, c] = (size, speed, dr, dc)
    for row in range(1, rows + 1):
        if (row, column) in sharks:
            score += sharks.pop((row, column))[0]
            break
print(score)
