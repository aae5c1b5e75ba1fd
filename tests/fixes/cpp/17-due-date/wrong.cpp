#include <cstdio>

int len[13] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

bool leap(int y) {
    return y % 4 == 0 && y % 100 != 0;
}

int days(int y, int m) {
    if (m == 2 && leap(y)) return 29;
    return len[m];
}

int main() {
    int y, m, d, k;
    scanf("%d %d %d %d", &y, &m, &d, &k);
    while (k--) {
        d++;
        if (d > days(y, m)) {
            d = 1;
            m++;
        }
        if (m > 12) {
            m = 1;
            y++;
        }
    }
    printf("%d %d %d\n", y, m, d);
    return 0;
}
