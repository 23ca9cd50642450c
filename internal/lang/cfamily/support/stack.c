/* Lowers the stack's limit, so that a recursion meets it before the limit on memory. */
#include <stdlib.h>
#include <sys/resource.h>

/* A function's driver makes its calls from a constructor too, so this one needs a priority. */
__attribute__((constructor(101))) static void gavel_limit_stack(void) {
    const char *bytes = getenv("GAVEL_STACK");
    struct rlimit limit;
    if (bytes && getrlimit(RLIMIT_STACK, &limit) == 0) {
        limit.rlim_cur = strtoul(bytes, 0, 10);
        setrlimit(RLIMIT_STACK, &limit);
    }
}
