#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, c;
    cin >> n >> c;
    vector<int> w(n);
    for (auto &x : w) cin >> x;
    sort(w.begin(), w.end());
    int l = 0, r = n - 1;
    int boats = 0;
    while (l <= r) {
        if (w[l] + w[r] <= c) {
            l++;
        }
        r--;
        boats++;
    }
    cout << boats << endl;
    return 0;
}
