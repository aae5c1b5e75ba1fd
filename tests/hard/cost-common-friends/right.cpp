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
    map<pair<int, int>, int> known;
    vector<char> marked(n + 1);
    vector<pair<int, int>> asked;
    while (q--) {
        int a, b;
        scanf("%d %d", &a, &b);
        if (friends[a].size() > friends[b].size()) swap(a, b);
        asked.push_back({b, a});
        known[{b, a}] = 0;
    }
    int last = 0;
    for (auto &[key, shared] : known) {
        if (key.first != last) {
            for (int x : friends[last]) marked[x] = 0;
            last = key.first;
            for (int x : friends[last]) marked[x] = 1;
        }
        for (int x : friends[key.second]) shared += marked[x];
    }
    for (auto key : asked) printf("%d\n", known[key]);
}
