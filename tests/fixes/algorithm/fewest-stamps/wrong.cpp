#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n, s, used = 0;
    std::cin >> n >> s;
    std::vector<int> values(n);
    for (int &v : values) std::cin >> v;
    std::sort(values.rbegin(), values.rend());
    for (int v : values) {
        used += s / v;
        s %= v;
    }
    std::cout << used + s << "\n";
}
