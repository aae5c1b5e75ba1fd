// BOJ 20058 as a good contestant would write it. See timing.h for --time.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "timing.h"

constexpr int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};

struct Input {
    int n, q;
    std::vector<int> ice, levels;
};

struct Answer {
    int ice, region;
};

// Both boards have a border of zeros, which saves the bounds checks.
static int side, ice[66][66], turned[66][66];

static void cast(int level) {
    int w = 1 << level;
    for (int top = 1; top <= side; top += w)
        for (int left = 1; left <= side; left += w)
            for (int i = 0; i < w; i++)
                for (int j = 0; j < w; j++)
                    turned[top + j][left + w - 1 - i] = ice[top + i][left + j];
    for (int r = 1; r <= side; r++) {
        for (int c = 1; c <= side; c++) {
            int neighbours = 0;
            for (int d = 0; d < 4; d++) neighbours += turned[r + DR[d]][c + DC[d]] > 0;
            ice[r][c] = turned[r][c] - (turned[r][c] > 0 && neighbours < 3);
        }
    }
}

// Clears the region of (r, c), and returns its size.
static int flood(int r, int c) {
    static int queue_r[4096], queue_c[4096];
    int size = 1;
    queue_r[0] = r, queue_c[0] = c;
    ice[r][c] = 0;
    for (int head = 0; head < size; head++) {
        for (int d = 0; d < 4; d++) {
            int nr = queue_r[head] + DR[d], nc = queue_c[head] + DC[d];
            if (!ice[nr][nc]) continue;
            ice[nr][nc] = 0;
            queue_r[size] = nr, queue_c[size++] = nc;
        }
    }
    return size;
}

static bool read(Input &in) {
    return scanf("%d %d", &in.n, &in.q) == 2 && read_numbers(in.ice, 1 << 2 * in.n) &&
           read_numbers(in.levels, in.q);
}

static Answer solve(const Input &in) {
    side = 1 << in.n;
    // An earlier, larger case may have left ice on this one's border.
    for (int i = 1; i <= side; i++) turned[i][side + 1] = turned[side + 1][i] = 0;
    for (int r = 0; r < side; r++) memcpy(&ice[r + 1][1], &in.ice[r * side], side * sizeof(int));
    for (int level : in.levels) cast(level);
    Answer answer{};
    for (int r = 1; r <= side; r++)
        for (int c = 1; c <= side; c++) answer.ice += ice[r][c];
    for (int r = 1; r <= side; r++)
        for (int c = 1; c <= side; c++)
            if (ice[r][c]) answer.region = std::max(answer.region, flood(r, c));
    return answer;
}

int main(int argc, char **argv) {
    return run(argc, argv, read, solve, [](Answer a) { printf("%d\n%d\n", a.ice, a.region); });
}
