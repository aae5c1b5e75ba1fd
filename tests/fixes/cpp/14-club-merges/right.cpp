#include <bits/stdc++.h>
using namespace std;

struct DSU {
    vector<int> p, sz;
    int comps;
    DSU(int n) : p(n + 1), sz(n + 1, 1), comps(n) {
        iota(p.begin(), p.end(), 0);
    }
    int find(int x) {
        return p[x] == x ? x : p[x] = find(p[x]);
    }
    void unite(int a, int b) {
        int ra = find(a), rb = find(b);
        if (ra == rb) return;
        if (sz[ra] < sz[rb]) swap(ra, rb);
        p[rb] = ra;
        sz[ra] += sz[rb];
        comps--;
    }
};

int main() {
    cin.tie(0)->sync_with_stdio(0);
    int n, q;
    cin >> n >> q;
    DSU d(n);
    while (q--) {
        int type, a, b;
        cin >> type;
        if (type == 1) {
            cin >> a >> b;
            d.unite(a, b);
        } else {
            cin >> a;
            cout << d.sz[d.find(a)] << "\n";
        }
    }
    cout << d.comps << "\n";
}
