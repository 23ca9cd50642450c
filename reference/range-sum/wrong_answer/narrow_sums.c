/* The sums wrap around in 32 bits. */
#include <stdio.h>

static unsigned prefix[200001];

int main(void) {
    int n, q;
    if (scanf("%d %d", &n, &q) != 2) return 1;
    for (int i = 1, a; i <= n && scanf("%d", &a) == 1; i++) prefix[i] = prefix[i - 1] + (unsigned)a;
    for (int l, r; q-- && scanf("%d %d", &l, &r) == 2;) printf("%d\n", (int)(prefix[r] - prefix[l - 1]));
}
