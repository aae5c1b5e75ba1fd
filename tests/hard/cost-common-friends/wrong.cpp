#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

int main() {
    int n, m, q;
    scanf("%d %d %d", &n, &m, &q);
    vector<vector<int>> friends(n + 1);
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        friends[u].push_back(v);
        friends[v].push_back(u);
    }
    for (auto &list : friends) sort(list.begin(), list.end());
    while (q--) {
        int a, b, shared = 0;
        scanf("%d %d", &a, &b);
        if (friends[a].size() > friends[b].size()) swap(a, b);
        for (int x : friends[a]) shared += binary_search(friends[b].begin(), friends[b].end(), x);
        printf("%d\n", shared);
    }
}
