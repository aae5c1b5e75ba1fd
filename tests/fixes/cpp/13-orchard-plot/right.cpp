#include <stdio.h>
#include <algorithm>
using namespace std;

int r, c, k;
int a[505][505], s[505][505];

int query(int x1, int y1, int x2, int y2) {
    return s[x2][y2] - s[x1 - 1][y2] - s[x2][y1 - 1] + s[x1 - 1][y1 - 1];
}

int main() {
    scanf("%d%d%d", &r, &c, &k);
    for (int i = 1; i <= r; i++)
        for (int j = 1; j <= c; j++) {
            scanf("%d", &a[i][j]);
            s[i][j] = s[i - 1][j] + s[i][j - 1] - s[i - 1][j - 1] + a[i][j];
        }
    int ans = -1e9;
    for (int i = 1; i + k - 1 <= r; i++)
        for (int j = 1; j + k - 1 <= c; j++)
            ans = max(ans, query(i, j, i + k - 1, j + k - 1));
    printf("%d\n", ans);
    return 0;
}
