// BOJ 21609 as a good contestant would write it. See timing.h for --time.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <tuple>
#include <vector>

#include "timing.h"

constexpr int EMPTY = -2, BLACK = -1, RAINBOW = 0;
constexpr int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};

struct Input {
    int n, m;
    std::vector<int> board;
};

static int n, board[20][20];
static bool visited[20][20];
static int queue_r[400], queue_c[400];

// Leaves the group of (r, c) in the queue, and returns its size.
static int flood(int r, int c, int &rainbows) {
    int colour = board[r][c], size = 1;
    queue_r[0] = r, queue_c[0] = c;
    visited[r][c] = true;
    for (int head = 0; head < size; head++) {
        for (int d = 0; d < 4; d++) {
            int nr = queue_r[head] + DR[d], nc = queue_c[head] + DC[d];
            if (nr < 0 || nr >= n || nc < 0 || nc >= n || visited[nr][nc]) continue;
            if (board[nr][nc] != colour && board[nr][nc] != RAINBOW) continue;
            visited[nr][nc] = true;
            queue_r[size] = nr, queue_c[size++] = nc;
        }
    }
    rainbows = 0;
    for (int i = 0; i < size; i++) {
        if (board[queue_r[i]][queue_c[i]] == RAINBOW) {
            visited[queue_r[i]][queue_c[i]] = false;
            rainbows++;
        }
    }
    return size;
}

static void fall() {
    for (int c = 0; c < n; c++) {
        int landing = n - 1;
        for (int r = n - 1; r >= 0; r--) {
            int block = board[r][c];
            if (block == BLACK) {
                landing = r - 1;
            } else if (block != EMPTY) {
                board[r][c] = EMPTY;
                board[landing--][c] = block;
            }
        }
    }
}

static void turn() {
    static int turned[20][20];
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) turned[n - 1 - c][r] = board[r][c];
    memcpy(board, turned, sizeof board);
}

static bool read(Input &in) {
    return scanf("%d %d", &in.n, &in.m) == 2 && read_numbers(in.board, in.n * in.n);
}

static int solve(const Input &in) {
    n = in.n;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) board[r][c] = in.board[r * n + c];
    for (int score = 0, rainbows;;) {
        std::tuple<int, int, int, int> best{};
        memset(visited, 0, sizeof visited);
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < n; c++) {
                if (board[r][c] <= RAINBOW || visited[r][c]) continue;
                int size = flood(r, c, rainbows);
                if (size >= 2) best = std::max(best, {size, rainbows, r, c});
            }
        }
        if (std::get<0>(best) == 0) return score;
        memset(visited, 0, sizeof visited);
        int size = flood(std::get<2>(best), std::get<3>(best), rainbows);
        for (int i = 0; i < size; i++) board[queue_r[i]][queue_c[i]] = EMPTY;
        score += size * size;
        fall();
        turn();
        fall();
    }
}

int main(int argc, char **argv) {
    return run(argc, argv, read, solve, [](int score) { printf("%d\n", score); });
}
