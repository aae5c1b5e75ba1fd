#include <bits/stdc++.h>
using namespace std;

struct Seg {
    int l, r;
    bool operator<(const Seg &o) const {
        if (l != o.l) return l < o.l;
        return r < o.r;
    }
};

int main() {
    int n;
    cin >> n;
    vector<Seg> v(n);
    for (int i = 0; i < n; i++) cin >> v[i].l >> v[i].r;
    sort(v.begin(), v.end());
    int pieces = 1;
    long long total = 0;
    int from = v[0].l, to = v[0].r;
    for (int i = 1; i < n; i++) {
        if (v[i].l <= to) {
            to = v[i].r;
        } else {
            total += to - from;
            pieces++;
            from = v[i].l;
            to = v[i].r;
        }
    }
    total += to - from;
    cout << pieces << " " << total << endl;
}
