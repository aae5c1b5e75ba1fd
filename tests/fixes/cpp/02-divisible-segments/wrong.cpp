#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (int)(n); i++)
using namespace std;
typedef long long ll;

int main() {
    int n;
    ll k;
    cin >> n >> k;
    vector<ll> a(n), s(n + 1, 0);
    rep(i, n) cin >> a[i];
    rep(i, n) s[i + 1] = s[i] + a[i];
    map<ll, ll> cnt;
    ll ans = 0;
    rep(i, n + 1) {
        ll r = s[i] % k;
        ans += cnt[r];
        cnt[r]++;
    }
    cout << ans << "\n";
    return 0;
}
