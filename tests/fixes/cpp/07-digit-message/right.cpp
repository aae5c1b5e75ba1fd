#include <iostream>
#include <string>
#include <vector>
using namespace std;

const int MOD = 1000000007;

int main() {
    string s;
    cin >> s;
    int n = s.size();
    vector<long long> dp(n + 1, 0);
    dp[0] = 1;
    for (int i = 1; i <= n; i++) {
        if (s[i - 1] != '0') {
            dp[i] += dp[i - 1];
        }
        if (i >= 2) {
            int two = (s[i - 2] - '0') * 10 + (s[i - 1] - '0');
            if (two >= 10 && two <= 26) {
                dp[i] += dp[i - 2];
            }
        }
        dp[i] %= MOD;
    }
    cout << dp[n] << endl;
    return 0;
}
