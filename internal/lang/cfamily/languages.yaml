# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

c:
  name: C
  extensions: [.c]
  includes: [.h]
  dialect: c
  entry: '\bmain\s*\('
  tools:
    cc: {find: [gcc, clang], install: gcc}
  standard: gnu17
  flags: -O2 -DONLINE_JUDGE
  compile: "{cc} -std={standard} {lenient} {flags} -idirafter {lib} -idirafter {src} -o main {sources} -lm -pthread"
  run: "{bin}/main"
  errors: &c-errors
    "Assertion ": an assertion failed
    "stack smashing detected": wrote past the end of a local array
    "double free": freed memory twice
    "free(): invalid": freed memory wrongly, or wrote past an array
    "malloc(): ": damaged the heap, as by writing past an array
    "corrupted ": damaged the heap, as by writing past an array
    "AddressSanitizer: ": AddressSanitizer found a bad access
    "AddressSanitizer: heap-buffer-overflow": an index is outside an array on the heap
    "AddressSanitizer: stack-buffer-overflow": an index is outside a local array
    "AddressSanitizer: global-buffer-overflow": an index is outside a global array
    "AddressSanitizer: heap-use-after-free": memory was used after it was freed
  debug: &c-debug
    flags: >-
      -g -O0 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
      -fsanitize=address,bounds,null,return,integer-divide-by-zero,vla-bound
    # The leak checker needs ptrace, which the sandbox has taken.
    env: {ASAN_OPTIONS: "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:print_summary=0", UBSAN_OPTIONS: print_stacktrace=1}
    report: '(?m)^(.*: runtime error: |.*Assertion .* failed|terminate called|.*ERROR: AddressSanitizer)'
    errors:
      heap-buffer-overflow: an index is outside an array on the heap
      stack-buffer-overflow: an index is outside a local array
      stack-buffer-underflow: an index is outside a local array
      global-buffer-overflow: an index is outside a global array
      "out of bounds for type": an index is outside an array
      "__n < this->size()": an index is outside a container
      "__pos <= size()": an index is outside a string
      "!this->empty()": an element was taken from an empty container
      "!empty()": an element was taken from an empty container
      heap-use-after-free: memory was used after it was freed
      "attempting double-free": memory was freed twice
      "null pointer": a pointer is null
      "division by zero": division by zero
      "without returning a value": the function ends without returning a value
      "variable length array bound": an array's length is not positive
  starter: |
    #include <stdio.h>

    int main(void) {
        return 0;
    }

cpp:
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++]
  includes: [.h, .hpp, .hh, .hxx, .inc, .tpp]
  dialect: cpp
  entry: '\bmain\s*\('
  tools:
    cxx: {find: [g++, clang++], install: g++}
  standard: gnu++17
  flags: -O2 -DONLINE_JUDGE
  compile: "{cxx} -std={standard} {flags} -idirafter {lib} -idirafter {src} -o main {sources} -pthread"
  run: "{bin}/main"
  out_of_memory: [std::bad_alloc]
  errors:
    <<: *c-errors
    "terminate called": uncaught exception
    "terminating ": uncaught exception
    std::out_of_range: "std::out_of_range: index out of range"
    std::length_error: "std::length_error: a size is negative or too large"
    std::bad_array_new_length: "std::bad_array_new_length: a size is negative or too large"
    std::invalid_argument: "std::invalid_argument: invalid argument"
    std::logic_error: uncaught std::logic_error
    std::runtime_error: uncaught std::runtime_error
  debug: *c-debug
  starter: |
    #include <iostream>

    using namespace std;

    int main() {
        return 0;
    }
