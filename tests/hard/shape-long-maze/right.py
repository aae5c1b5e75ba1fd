from collections import deque

INF = 10**9
R, C = map(int, input().split())
grid = [input() for _ in range(R)]
dist = [[INF] * C for _ in range(R)]
queue = deque()
if grid[0][0] == ".":
    dist[0][0] = 0
    queue.append((0, 0))
while queue:
    r, c = queue.popleft()
    for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if (
            0 <= y < R
            and 0 <= x < C
            and grid[y][x] == "."
            and dist[y][x] > dist[r][c] + 1
        ):
            dist[y][x] = dist[r][c] + 1
            queue.append((y, x))
print(-1 if dist[-1][-1] == INF else dist[-1][-1])
