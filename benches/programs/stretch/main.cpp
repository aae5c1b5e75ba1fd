#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, best = INT_MIN, here = 0;
    cin >> n;
    vector<int> numbers(n);
    for (int &x : numbers) cin >> x;
    for (int x : numbers) best = max(best, here = max(here, 0) + x);
    cout << best << '\n';
}
