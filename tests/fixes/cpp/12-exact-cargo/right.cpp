#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (n); ++i)
using namespace std;
typedef long long ll;

template <typename T> bool chmax(T &a, const T &b) {
    if (a < b) {
        a = b;
        return true;
    }
    return false;
}

ll dp[105][10005];

int main() {
    int n, W;
    cin >> n >> W;
    vector<int> w(n), p(n);
    rep(i, n) cin >> w[i] >> p[i];
    rep(i, n + 1) rep(j, W + 1) dp[i][j] = -1;
    dp[0][0] = 0;
    rep(i, n) {
        rep(j, W + 1) {
            if (dp[i][j] < 0) continue;
            chmax(dp[i + 1][j], dp[i][j]);
            if (j + w[i] <= W) chmax(dp[i + 1][j + w[i]], dp[i][j] + p[i]);
        }
    }
    cout << dp[n][W] << endl;
    return 0;
}
