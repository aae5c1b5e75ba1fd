#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int row[26], column[26], valid = 1;
    for (int i = 0; i < 25; i++) {
        int x;
        scanf("%d", &x);
        row[x] = i / 5;
        column[x] = i % 5;
    }
    for (int x = 2; x <= 25; x++) {
        int dy = abs(row[x] - row[x - 1]), dx = abs(column[x] - column[x - 1]);
        if (dy * dx != 2) valid = 0;
    }
    puts(valid ? "YES" : "NO");
    return 0;
}
