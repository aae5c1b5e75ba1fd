#include <stdio.h>

int main(void) {
    int n, best = -1000, here = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int x; n-- > 0 && scanf("%d", &x) == 1;) {
        here = x + (here > 0 ? here : 0);
        if (here > best) best = here;
    }
    printf("%d\n", best);
}
