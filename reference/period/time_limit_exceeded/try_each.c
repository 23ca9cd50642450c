/* Tests each period from the start of the string. */
#include <stdio.h>

static char s[500001];

int main(void) {
    if (scanf("%500000s", s) != 1) return 1;
    for (int p = 1;; p++) {
        int i = 0;
        while (s[i + p] && s[i] == s[i + p]) i++;
        if (!s[i + p]) return printf("%d\n", p) < 0;
    }
}
