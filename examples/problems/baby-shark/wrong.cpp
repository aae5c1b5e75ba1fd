// Baby Shark, with a mistake: the shark will not swim through a fish of its own size.
#include <iostream>
#include <queue>
#include <tuple>
#include <vector>

int main() {
    int n, row = 0, column = 0;
    std::cin >> n;
    std::vector sea(n, std::vector<int>(n));
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            std::cin >> sea[r][c];
            if (sea[r][c] == 9) row = r, column = c, sea[r][c] = 0;
        }
    }
    int size = 2, eaten = 0, seconds = 0;
    using Step = std::tuple<int, int, int>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
    std::vector seen(n, std::vector<bool>(n));
    steps.emplace(0, row, column);
    while (!steps.empty()) {
        auto [time, r, c] = steps.top();
        steps.pop();
        if (r < 0 || r >= n || c < 0 || c >= n || seen[r][c] || sea[r][c] >= size) continue;
        if (sea[r][c] > 0) {
            sea[r][c] = 0;
            seconds = time;
            if (++eaten == size) size++, eaten = 0;
            steps = {};
            seen.assign(n, std::vector<bool>(n));
        }
        seen[r][c] = true;
        for (int side : {-1, 1}) {
            steps.emplace(time + 1, r + side, c);
            steps.emplace(time + 1, r, c + side);
        }
    }
    std::cout << seconds << '\n';
}
