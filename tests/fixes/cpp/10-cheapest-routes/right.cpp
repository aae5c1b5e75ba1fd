#include <bits/stdc++.h>
using namespace std;
using ll = long long;
using P = pair<ll, int>;
template <class T> using minheap = priority_queue<T, vector<T>, greater<T>>;
const ll INF = 1LL << 60;
const ll MOD = 1e9 + 7;

struct Edge {
    int to;
    ll cost;
};

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<Edge>> g(n);
    for (int i = 0; i < m; i++) {
        int a, b;
        ll c;
        cin >> a >> b >> c;
        a--, b--;
        g[a].push_back({b, c});
        g[b].push_back({a, c});
    }
    vector<ll> dist(n, INF), ways(n, 0);
    minheap<P> pq;
    dist[0] = 0;
    ways[0] = 1;
    pq.push({0, 0});
    while (!pq.empty()) {
        auto [d, v] = pq.top();
        pq.pop();
        if (d > dist[v]) continue;
        for (auto e : g[v]) {
            ll nd = d + e.cost;
            if (nd < dist[e.to]) {
                dist[e.to] = nd;
                ways[e.to] = ways[v];
                pq.push({nd, e.to});
            } else if (nd == dist[e.to]) {
                ways[e.to] = (ways[e.to] + ways[v]) % MOD;
            }
        }
    }
    if (dist[n - 1] == INF) cout << -1 << endl;
    else cout << dist[n - 1] << " " << ways[n - 1] << endl;
}
