#include <bits/stdc++.h>
using namespace std;
#define int long long
#define all(x) (x).begin(), (x).end()

signed main() {
    ios::sync_with_stdio(false);
    cin.tie(0);
    int n, k;
    cin >> n >> k;
    vector<int> t(n);
    for (int i = 0; i < n; i++) cin >> t[i];
    auto enough = [&](int x) {
        int pages = 0;
        for (int i = 0; i < n; i++) {
            pages += x / t[i];
        }
        return pages >= k;
    };
    int lo = 0, hi = 1e18;
    while (hi - lo > 1) {
        int mid = (lo + hi) / 2;
        if (enough(mid)) hi = mid;
        else lo = mid;
    }
    cout << hi << endl;
    return 0;
}
