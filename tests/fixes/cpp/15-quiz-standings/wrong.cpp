#include <bits/stdc++.h>
using namespace std;

struct Team {
    int solved, pen, id;
};

int main() {
    int n;
    scanf("%d", &n);
    vector<Team> t(n);
    for (int i = 0; i < n; i++) {
        scanf("%d %d", &t[i].solved, &t[i].pen);
        t[i].id = i;
    }
    sort(t.begin(), t.end(), [](const Team &a, const Team &b) {
        if (a.solved != b.solved) return a.solved > b.solved;
        return a.pen < b.pen;
    });
    vector<int> place(n);
    int cur = 1;
    for (int i = 0; i < n; i++) {
        if (i > 0 && (t[i].solved != t[i - 1].solved || t[i].pen != t[i - 1].pen)) {
            cur++;
        }
        place[t[i].id] = cur;
    }
    for (int i = 0; i < n; i++) printf("%d%c", place[i], i + 1 == n ? '\n' : ' ');
    return 0;
}
