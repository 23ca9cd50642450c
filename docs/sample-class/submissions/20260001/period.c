/* A sample submission that is right. */
#include <stdio.h>

static char s[500001];
static int border[500001];

int main(void) {
    int i = 1;
    if (scanf("%500000s", s) != 1) return 1;
    for (int k = 0; s[i]; i++) {
        while (k && s[i] != s[k]) k = border[k - 1];
        border[i] = k += s[i] == s[k];
    }
    printf("%d\n", i - border[i - 1]);
}
