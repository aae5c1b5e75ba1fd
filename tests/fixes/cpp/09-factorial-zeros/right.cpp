#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

ll legendre(ll n, ll p) {
    ll res = 0;
    while (n > 0) {
        n /= p;
        res += n;
    }
    return res;
}

int main() {
    ll n, b;
    cin >> n >> b;
    vector<pair<ll, int>> f;
    for (ll p = 2; p * p <= b; p++) {
        if (b % p != 0) continue;
        int e = 0;
        while (b % p == 0) {
            b /= p;
            e++;
        }
        f.push_back({p, e});
    }
    if (b > 1) f.push_back({b, 1});
    ll ans = LLONG_MAX;
    for (auto &pe : f) ans = min(ans, legendre(n, pe.first) / pe.second);
    cout << ans << endl;
    return 0;
}
