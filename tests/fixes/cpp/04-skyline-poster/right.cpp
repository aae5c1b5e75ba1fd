#include <bits/stdc++.h>
using namespace std;
using ll = long long;

const int N = 100005;
int n, h[N], L[N], R[N];

int main() {
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &h[i]);
    stack<int> st;
    for (int i = 1; i <= n; i++) {
        while (!st.empty() && h[st.top()] >= h[i]) st.pop();
        L[i] = st.empty() ? 0 : st.top();
        st.push(i);
    }
    while (!st.empty()) st.pop();
    for (int i = n; i >= 1; i--) {
        while (!st.empty() && h[st.top()] >= h[i]) st.pop();
        R[i] = st.empty() ? n + 1 : st.top();
        st.push(i);
    }
    ll best = 0;
    for (int i = 1; i <= n; i++) {
        ll area = 1LL * h[i] * (R[i] - L[i] - 1);
        best = max(best, area);
    }
    printf("%lld\n", best);
    return 0;
}
