// Runs a C++ program once for each request, each time in a fork of a process that has loaded its libraries.
// It is built as a library that LD_PRELOAD names, so it starts before any of the program's own code.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
// This sets up the streams, which each fork is then spared.
#include <iostream>

namespace {

long milliseconds(const timeval &time) { return time.tv_sec * 1000 + time.tv_usec / 1000; }

void reply(int replies, int status, long cpu) {
    const unsigned char said[] = {static_cast<unsigned char>(status), static_cast<unsigned char>(std::min(cpu, 255L))};
    if (write(replies, said, sizeof said) != sizeof said) _exit(1);
}

// Fills the stack below its caller, so that an unset variable does not pass here by being zero.
template <int size>
__attribute__((noinline)) void soilStack() {
    volatile unsigned char stack[size];
    for (volatile unsigned char &byte : stack) byte = 0x5a;
}

// Only a fork gets past this object's making, and goes on to the program.
struct Server {
    Server() {
        const int requests = std::atoi(std::getenv("GAVEL_WARM"));
        const int replies = requests + 1;
        const long mostKiB = std::atol(std::getenv("GAVEL_WARM_KIB"));
        unsetenv("LD_PRELOAD");
        soilStack<64 << 10>();
        reply(replies, 0, 0);
        // Each fork is made before its request comes, while gavel is busy with the last reply.
        for (pid_t child; (child = fork()) != 0;) {
            int ending;
            rusage usage;
            if (child < 0 || wait4(child, &ending, 0, &usage) < 0 || !WIFEXITED(ending)) _exit(1);
            if (usage.ru_maxrss > mostKiB) _exit(1);
            reply(replies, WEXITSTATUS(ending), milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime));
        }
        char request;
        if (read(requests, &request, 1) != 1) _exit(1);
        close(requests);
        close(replies);
        // The calls since have used this much of it.
        soilStack<2 << 10>();
    }
} server;

}  // namespace
