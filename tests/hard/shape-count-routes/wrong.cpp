#include <iostream>
#include <queue>
#include <vector>
using namespace std;
const long long MOD = 1000000007;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<vector<int>> edges(n + 1);
    for (int u, v; m-- && cin >> u >> v;) {
        edges[u].push_back(v);
        edges[v].push_back(u);
    }
    vector<int> dist(n + 1, -1);
    vector<long long> ways(n + 1);
    queue<int> todo;
    dist[1] = 0;
    ways[1] = 1;
    for (todo.push(1); !todo.empty(); todo.pop()) {
        int u = todo.front();
        for (int v : edges[u]) {
            if (dist[v] < 0) {
                dist[v] = dist[u] + 1;
                todo.push(v);
            }
            if (dist[v] == dist[u] + 1) ways[v] += ways[u];
        }
    }
    cout << ways[n] % MOD << "\n";
}
