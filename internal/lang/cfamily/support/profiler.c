/* Samples the stack on a timer of CPU time. It is both C and C++. The sanitizers' library names the lines. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <execinfo.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { most_frames = 32, own_frames = 2, text_size = 8192, callee_size = 120 };

static void arm(void) {
    struct itimerval once = {{0, 0}, {0, 8000}};
    setitimer(ITIMER_PROF, &once, 0);
}

/* report prints the innermost line of the program's, and the function that it has called. */
static void report(void **frames, int count) {
    static char names[text_size], line[text_size];
    char callee[callee_size] = "";
    const char *place = "";
    int i;
    for (i = own_frames; i < count && !*place; i++) {
        char *name;
        /* The library steps back from a return address to its call. The first address is not one. */
        __sanitizer_symbolize_pc((char *)frames[i] + (i == own_frames), "%s:%l\t%f", names, sizeof names);
        /* There is a name for each inlined call. */
        for (name = names; *name && !*place; name += strlen(name) + 1) {
            char *function = strchr(name, '\t');
            if (!function) break;
            if (strstr(name, "/program/src/")) {
                *function = 0;
                place = name;
            } else {
                snprintf(callee, sizeof callee, "%s", function + 1);
            }
        }
    }
    snprintf(line, sizeof line, "\ngavel-sample\t%s\t%s\n", callee, place);
    (void)!write(2, line, strlen(line));
}

static void sample(int number) {
    void *frames[most_frames];
    (void)number;
    report(frames, backtrace(frames, most_frames));
    arm();
}

/* A function's driver makes its calls from a constructor too, so this one needs a priority. */
__attribute__((constructor(101))) static void gavel_profile(void) {
    struct sigaction action;
    void *frame;
    char name[callee_size];
    /* Both load what they need on their first call, which a signal's handler may not do. */
    backtrace(&frame, 1);
    __sanitizer_symbolize_pc(frame, "%l", name, sizeof name);
    memset(&action, 0, sizeof action);
    action.sa_handler = sample;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, 0);
    arm();
}
