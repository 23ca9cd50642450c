#include <stdio.h>

int main(void) {
    unsigned hash = 0;
    for (int c = getchar(); c != EOF; c = getchar()) hash = hash * 31 + c;
    printf("%u\n", hash);
}
