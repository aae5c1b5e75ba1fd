#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
#define fi first
#define se second

int main() {
    int n;
    cin >> n;
    vector<vector<pair<int, int>>> g(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, w;
        cin >> u >> v >> w;
        g[u].emplace_back(v, w);
        g[v].emplace_back(u, w);
    }
    ll ans = 0;
    function<ll(int, int)> dfs = [&](int u, int par) -> ll {
        ll m1 = 0, m2 = 0;
        for (auto &e : g[u]) {
            if (e.fi == par) continue;
            ll d = dfs(e.fi, u) + e.se;
            if (d > m1) {
                m1 = d;
            } else if (d > m2) {
                m2 = d;
            }
        }
        ans = max(ans, m1 + m2);
        return m1;
    };
    dfs(1, 0);
    cout << ans << endl;
}
