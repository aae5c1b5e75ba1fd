// A right solution to BOJ 21611.
#include <stdio.h>

static const int DOWN[] = {0, -1, 1, 0, 0}, RIGHT[] = {0, 0, 0, -1, 1}, TURNS[] = {3, 2, 4, 1};
static int board[49][49], place[49][49], line[2400], next[2400], length;

static int run_end(int start) {
    int end = start;
    while (end < length && line[end] == line[start]) end++;
    return end;
}

static void close_gaps(void) {
    int kept = 0;
    for (int i = 0; i < length; i++)
        if (line[i]) line[kept++] = line[i];
    length = kept;
}

int main(void) {
    int n, spells, score = 0;
    if (scanf("%d %d", &n, &spells) != 2) return 1;
    for (int i = 0; i < n * n; i++)
        if (scanf("%d", &board[i / n][i % n]) != 1) return 1;
    for (int leg = 0, r = n / 2, c = n / 2; length < n * n - 1; leg++)
        for (int step = 0; step <= leg / 2 && length < n * n - 1; step++) {
            r += DOWN[TURNS[leg % 4]], c += RIGHT[TURNS[leg % 4]];
            place[r][c] = length;
            line[length++] = board[r][c];
        }

    for (int d, s; spells-- && scanf("%d %d", &d, &s) == 2;) {
        for (; s > 0; s--) line[place[n / 2 + DOWN[d] * s][n / 2 + RIGHT[d] * s]] = 0;
        for (int before = -1; before != score;) {
            before = score;
            close_gaps();
            for (int start = 0, end; start < length; start = end) {
                end = run_end(start);
                for (int i = start; end - start >= 4 && i < end; i++) score += line[i], line[i] = 0;
            }
        }
        int laid = 0;
        for (int start = 0, end; start < length && laid < n * n - 1; start = end) {
            end = run_end(start);
            next[laid++] = end - start;
            next[laid++] = line[start];
        }
        for (length = 0; length < laid; length++) line[length] = next[length];
    }
    printf("%d\n", score);
}
