#include <bits/stdc++.h>
using namespace std;
#define sz(x) (int)(x).size()

int main() {
    int n, k;
    string s;
    cin >> n >> k >> s;
    string res;
    for (char c : s) {
        while (k > 0 && !res.empty() && res.back() > c) {
            res.pop_back();
            k--;
        }
        res.push_back(c);
    }
    int p = 0;
    while (p + 1 < sz(res) && res[p] == '0') p++;
    res = res.substr(p);
    cout << res << endl;
    return 0;
}
