#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<int> p(n + 1), seen(n + 1);
    for (int i = 1; i <= n; i++) cin >> p[i];
    __int128 period = 1;
    for (int i = 1; i <= n; i++) {
        int length = 0;
        for (int v = i; !seen[v]; v = p[v]) {
            seen[v] = 1;
            length++;
        }
        if (length) period *= length / gcd(length, (int)(period % length));
    }
    cout << (long long)(period % 1000000007) << "\n";
}
