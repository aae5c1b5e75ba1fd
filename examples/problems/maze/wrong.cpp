#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int rows, columns;
    std::cin >> rows >> columns;
    std::vector<std::string> maze(rows);
    for (auto &row : maze) std::cin >> row;
    std::vector<int> steps(rows * columns, -1);
    std::queue<int> queue;
    steps[0] = 0;
    for (queue.push(0); !queue.empty(); queue.pop()) {
        int here = queue.front();
        for (int next : {here - columns, here + columns, here - 1, here + 1}) {
            if (next < 0 || next >= rows * columns || steps[next] >= 0) continue;
            if (maze[next / columns][next % columns] == '#') continue;
            steps[next] = steps[here] + 1;
            queue.push(next);
        }
    }
    std::cout << steps.back() << "\n";
}
