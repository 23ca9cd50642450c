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
    "Assertion ": assertion_failed
    "stack smashing detected": stack_smashed
    "double free": freed_memory_twice
    "free(): invalid": invalid_free
    "malloc(): ": heap_damaged
    "corrupted ": heap_damaged
    "AddressSanitizer: ": sanitizer_bad_access
    "AddressSanitizer: heap-buffer-overflow": index_outside_heap_array
    "AddressSanitizer: stack-buffer-overflow": index_outside_local_array
    "AddressSanitizer: global-buffer-overflow": index_outside_global_array
    "AddressSanitizer: heap-use-after-free": used_after_free
  debug: &c-debug
    flags: >-
      -g -O0 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
      -fsanitize=address,bounds,null,return,integer-divide-by-zero,vla-bound
    # The leak checker needs ptrace, which the sandbox has taken.
    env: {ASAN_OPTIONS: "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:print_summary=0", UBSAN_OPTIONS: print_stacktrace=1}
    report: '(?m)^(.*: runtime error: |.*Assertion .* failed|terminate called|.*ERROR: AddressSanitizer)'
    errors:
      heap-buffer-overflow: index_outside_heap_array
      stack-buffer-overflow: index_outside_local_array
      stack-buffer-underflow: index_outside_local_array
      global-buffer-overflow: index_outside_global_array
      "out of bounds for type": index_outside_array
      "__n < this->size()": index_outside_container
      "__pos <= size()": index_outside_string
      "!this->empty()": empty_container
      "!empty()": empty_container
      heap-use-after-free: used_after_free
      "attempting double-free": memory_freed_twice
      "null pointer": pointer_null
      "division by zero": division_by_zero
      "without returning a value": missing_return
      "variable length array bound": array_length_not_positive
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
    "terminate called": uncaught_exception
    "terminating ": uncaught_exception
    std::out_of_range: "std::out_of_range: index_out_of_range"
    std::length_error: "std::length_error: size_invalid"
    std::bad_array_new_length: "std::bad_array_new_length: size_invalid"
    std::invalid_argument: "std::invalid_argument: invalid_argument"
    std::logic_error: uncaught_logic_error
    std::runtime_error: uncaught_runtime_error
  debug: *c-debug
  starter: |
    #include <iostream>

    using namespace std;

    int main() {
        return 0;
    }
