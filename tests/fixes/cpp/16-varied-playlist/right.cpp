#include <bits/stdc++.h>
using namespace std;
#define fastio ios::sync_with_stdio(false); cin.tie(NULL);
typedef vector<int> vi;

int main() {
    fastio
    int n;
    cin >> n;
    vi g(n);
    for (int &x : g) cin >> x;
    map<int, int> last;
    int start = 0, best = 0;
    for (int i = 0; i < n; i++) {
        auto it = last.find(g[i]);
        if (it != last.end() && it->second >= start) {
            start = it->second + 1;
        }
        last[g[i]] = i;
        best = max(best, i - start + 1);
    }
    cout << best << '\n';
    return 0;
}
