// BOJ 21611 as a good contestant would write it. See timing.h for --time.
#include <cstdio>
#include <cstring>
#include <vector>

#include "timing.h"

constexpr int DR[] = {0, -1, 1, 0, 0}, DC[] = {0, 0, 0, -1, 1};

struct Input {
    int n, m;
    std::vector<int> board, spells;
};

static int place[49][49], line[49 * 49], length;

static void unroll(const Input &in) {
    constexpr int ORDER[] = {3, 2, 4, 1};
    int r = in.n / 2, c = in.n / 2, next = 0, cells = in.n * in.n - 1;
    length = 0;
    for (int leg = 0; next < cells; leg++) {
        for (int step = 0; step <= leg / 2 && next < cells; step++) {
            r += DR[ORDER[leg % 4]], c += DC[ORDER[leg % 4]];
            place[r][c] = next++;
            if (int marble = in.board[r * in.n + c]) line[length++] = marble;
        }
    }
}

static void close_gaps() {
    int kept = 0;
    for (int i = 0; i < length; i++)
        if (line[i]) line[kept++] = line[i];
    length = kept;
}

static int explode() {
    int points = 0;
    for (int i = 0, end; i < length; i = end) {
        for (end = i + 1; end < length && line[end] == line[i];) end++;
        if (end - i < 4) continue;
        points += line[i] * (end - i);
        for (int j = i; j < end; j++) line[j] = 0;
    }
    return points;
}

static void regroup(int limit) {
    static int next[49 * 49];
    int written = 0;
    for (int i = 0, end; i < length && written < limit; i = end) {
        for (end = i + 1; end < length && line[end] == line[i];) end++;
        next[written++] = end - i;
        next[written++] = line[i];
    }
    length = written;
    memcpy(line, next, length * sizeof *line);
}

static bool read(Input &in) {
    return scanf("%d %d", &in.n, &in.m) == 2 && read_numbers(in.board, in.n * in.n) &&
           read_numbers(in.spells, 2 * in.m);
}

static int solve(const Input &in) {
    unroll(in);
    int score = 0, centre = in.n / 2;
    for (int i = 0; i < in.m; i++) {
        int d = in.spells[2 * i];
        for (int s = 1; s <= in.spells[2 * i + 1]; s++)
            line[place[centre + DR[d] * s][centre + DC[d] * s]] = 0;
        close_gaps();
        while (int points = explode()) {
            score += points;
            close_gaps();
        }
        regroup(in.n * in.n - 1);
    }
    return score;
}

int main(int argc, char **argv) {
    return run(argc, argv, read, solve, [](int score) { printf("%d\n", score); });
}
