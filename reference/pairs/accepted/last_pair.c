/* Finds another pair than the reference solver does. */
#include <stdio.h>

int main(void) {
    int n, k, a[2001];
    if (scanf("%d %d", &n, &k) != 2) return 1;
    for (int i = 1; i <= n && scanf("%d", &a[i]) == 1;) i++;
    for (int i = n; i > 1; i--)
        for (int j = i - 1; j > 0; j--)
            if (a[i] + a[j] == k) return printf("%d %d\n", i, j) < 0;
    puts("none");
}
