// Runs a testlib program as an ICPC validator: it reorders the arguments, and has testlib exit with 42 or 43.
#define OK_EXIT_CODE 42
#define WA_EXIT_CODE 43
#define PE_EXIT_CODE 43
#define DIRT_EXIT_CODE 43
#define POINTS_EXIT_CODE 43
#define UNEXPECTED_EOF_EXIT_CODE 43
// _pc(N) exits with this plus N, which must never be 42.
#define PC_BASE_EXIT_CODE 44
#define main testlib_main
#include "testlib_program.h"
#undef main

int main(int, char** argv) {
    char output[] = "OUTPUT_PATH";
    char* arguments[] = {argv[0], argv[1], output, argv[2], nullptr};
    return testlib_main(4, arguments);
}
