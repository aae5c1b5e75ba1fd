// Wizard Shark and Tornado: how much sand a spiralling tornado blows off the board.
#include <iostream>
#include <utility>
#include <vector>

struct Share {
    int ahead, aside, percent;
};

constexpr Share SHARES[] = {{-1, -1, 1}, {-1, 1, 1},  {0, -1, 7}, {0, 1, 7}, {0, -2, 2},
                            {0, 2, 2},   {1, -1, 10}, {1, 1, 10}, {2, 0, 5}};

int main() {
    int n;
    std::cin >> n;
    std::vector sand(n, std::vector<int>(n));
    for (auto& row : sand) {
        for (int& cell : row) std::cin >> cell;
    }
    int r = n / 2, c = n / 2, dr = 0, dc = -1, lost = 0;
    auto drop = [&](int ahead, int aside, int amount) {
        int row = r + ahead * dr + aside * dc, column = c + ahead * dc + aside * dr;
        bool inside = row >= 0 && row < n && column >= 0 && column < n;
        (inside ? sand[row][column] : lost) += amount;
        return amount;
    };
    for (int leg = 2; r > 0 || c > 0; leg++) {
        for (int step = 0; step < leg / 2 && (r > 0 || c > 0); step++) {
            r += dr, c += dc;
            int all = std::exchange(sand[r][c], 0), left = all;
            for (auto [ahead, aside, percent] : SHARES) left -= drop(ahead, aside, all * percent / 100);
            drop(1, 0, left);
        }
        dc = std::exchange(dr, -dc);
    }
    std::cout << lost << '\n';
}
