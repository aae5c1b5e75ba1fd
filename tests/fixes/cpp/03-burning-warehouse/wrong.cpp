#include <cstdio>
#include <cstring>
#include <queue>
using namespace std;

const int INF = 0x3f3f3f3f;
int n, m;
char g[305][305];
int fire[305][305], d[305][305];
int dx[4] = {1, -1, 0, 0};
int dy[4] = {0, 0, 1, -1};

bool ok(int x, int y) {
    return x >= 0 && x < n && y >= 0 && y < m && g[x][y] != '#';
}

int main() {
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", g[i]);
    memset(fire, -1, sizeof(fire));
    memset(d, 0x3f, sizeof(d));
    queue<pair<int, int> > q;
    int sx = 0, sy = 0, ex = 0, ey = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            if (g[i][j] == 'F') {
                fire[i][j] = 0;
                q.push(make_pair(i, j));
            }
            if (g[i][j] == 'S') sx = i, sy = j;
            if (g[i][j] == 'E') ex = i, ey = j;
        }
    }
    while (!q.empty()) {
        int x = q.front().first, y = q.front().second;
        q.pop();
        for (int k = 0; k < 4; k++) {
            int nx = x + dx[k], ny = y + dy[k];
            if (!ok(nx, ny) || fire[nx][ny] != -1) continue;
            fire[nx][ny] = fire[x][y] + 1;
            q.push(make_pair(nx, ny));
        }
    }
    d[sx][sy] = 0;
    q.push(make_pair(sx, sy));
    while (!q.empty()) {
        int x = q.front().first, y = q.front().second;
        q.pop();
        for (int k = 0; k < 4; k++) {
            int nx = x + dx[k], ny = y + dy[k];
            if (!ok(nx, ny) || d[nx][ny] != INF) continue;
            if (fire[nx][ny] <= d[x][y] + 1) continue;
            d[nx][ny] = d[x][y] + 1;
            q.push(make_pair(nx, ny));
        }
    }
    printf("%d\n", d[ex][ey] == INF ? -1 : d[ex][ey]);
    return 0;
}
