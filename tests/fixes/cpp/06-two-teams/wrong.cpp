#include <bits/stdc++.h>
using namespace std;
#define pb push_back
#define FOR(i, a, b) for (int i = (a); i <= (b); ++i)

const int MX = 1e5 + 5;
vector<int> adj[MX];
int col[MX];
bool good;

void dfs(int u, int c) {
    col[u] = c;
    for (int v : adj[u]) {
        if (!col[v]) dfs(v, 3 - c);
        else if (col[v] == c) good = false;
    }
}

void solve() {
    int n, m;
    cin >> n >> m;
    FOR(i, 1, n) {
        col[i] = 0;
    }
    FOR(i, 1, m) {
        int u, v;
        cin >> u >> v;
        adj[u].pb(v);
        adj[v].pb(u);
    }
    good = true;
    FOR(i, 1, n) {
        if (!col[i]) dfs(i, 1);
    }
    cout << (good ? "YES" : "NO") << '\n';
}

int main() {
    ios_base::sync_with_stdio(0);
    cin.tie(0);
    int t;
    cin >> t;
    while (t--) solve();
}
