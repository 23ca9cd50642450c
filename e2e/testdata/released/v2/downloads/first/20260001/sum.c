#include <stdio.h>

int main(void) {
    int n, a, sum = 0;
    scanf("%d", &n);
    while (n-- > 0 && scanf("%d", &a) == 1) sum += a;
    printf("%d\n", sum);
}
