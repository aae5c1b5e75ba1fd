rows, columns = map(int, input().split())
dots = {(r, c) for r in range(rows) for c, cell in enumerate(input()) if cell == "."}
steps, queue = {(0, 0): 0}, [(0, 0)]
for r, c in queue:
    for cell in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
        if cell in dots and cell not in steps:
            steps[cell] = steps[r, c] + 1
            queue.append(cell)
print(steps.get((rows - 1, columns - 1), -1))
