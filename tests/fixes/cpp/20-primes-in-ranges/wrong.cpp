#include <bits/stdc++.h>
using namespace std;

const int MAXN = 1000000;
bool comp[MAXN + 5];
int pre[MAXN + 5];

void sieve() {
    comp[0] = comp[1] = true;
    for (int i = 2; i * i <= MAXN; i++) {
        if (comp[i]) continue;
        for (int j = i * i; j <= MAXN; j += i) comp[j] = true;
    }
    for (int i = 1; i <= MAXN; i++) pre[i] = pre[i - 1] + !comp[i];
}

int main() {
    sieve();
    int q;
    scanf("%d", &q);
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        printf("%d\n", pre[r] - pre[l]);
    }
    return 0;
}
