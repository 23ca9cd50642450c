#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long left = atol(argv[2]);
    FILE *source = fopen(argv[3], "r");
    if (source == NULL) {
        fprintf(stderr, "head: cannot open %s\n", argv[3]);
        return 1;
    }
    FILE *target = argc > 5 ? fopen(argv[5], "w") : stdout;
    for (int c; left > 0 && (c = getc(source)) != EOF;) {
        putc(c, target);
        if (c == '\n') left--;
    }
    return 0;
}
