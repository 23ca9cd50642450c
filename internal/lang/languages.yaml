# The languages that gavel knows. A course changes or adds to them under
# `languages:` in gavel.yaml, in this same form: see docs/languages.md.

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

python: &python
  name: Python
  extensions: [.py]
  dialect: python
  entry: '__name__\s*==\s*.__main__'
  tools:
    python:
      find: [python3]
      install: python3
      locate: &python-locate
        args: [-I, -c, "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"]
        pattern: '(?m)^(?P<path>/.*)\n(?P<home>/.*)\n(?P<base>/.*)$'
  flags: -B -s
  compile: "{python} -I {lib}/check.py {sources}"
  run: "{python} {flags} {main}"
  env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0", OPENBLAS_NUM_THREADS: "1"}
  out_of_memory: [MemoryError]
  crash: '(?m)^Traceback \(most recent call last\)'
  thread_crash: '(?m)Exception (in thread .*:$|ignored in thread started by)'
  errors:
    "Traceback (most recent call last)": uncaught exception
    AssertionError: "AssertionError: an assertion failed"
    AttributeError: "AttributeError: no such attribute"
    EOFError: "EOFError: read past the end of the input"
    FileNotFoundError: "FileNotFoundError: no such file"
    ImportError: "ImportError: an import failed"
    IndexError: "IndexError: index out of range"
    KeyError: "KeyError: no such key"
    ModuleNotFoundError: "ModuleNotFoundError: no such module"
    NameError: "NameError: a name is not defined"
    OverflowError: "OverflowError: a number is too large"
    PermissionError: "PermissionError: the sandbox does not allow this"
    RecursionError: "RecursionError: too deep; see sys.setrecursionlimit"
    TypeError: "TypeError: a value has the wrong type"
    UnboundLocalError: "UnboundLocalError: a variable is used before it is set"
    ValueError: "ValueError: a value is not valid"
    ZeroDivisionError: "ZeroDivisionError: division by zero"
  debug: {outermost_first: true}
  starter: |
    import sys


    def main() -> None:
        tokens = sys.stdin.read().split()


    main()

pypy:
  <<: *python
  name: PyPy
  allowance_of: python
  tools:
    python: {find: [pypy3], install: pypy3, locate: *python-locate}
  overhead: 96MB
  # The nursery's size would otherwise follow the processor's cache.
  env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0", PYPY_GC_NURSERY: 4MB, PYPY_GC_MAX: "{memory_mb+32}MB"}
  out_of_memory: [MemoryError, Using too much memory, using too much memory]

go:
  name: Go
  extensions: [.go]
  dialect: go
  entry: '\bfunc\s+main\s*\('
  tools:
    go:
      find: [go]
      install: golang-go
      version: [version]
      locate: {args: [env, GOROOT, GOTOOLDIR], pattern: '(?m)^(?P<home>/.*)\n(?P<tools>/.*)$'}
  compile:
    - "{go.tools}/compile {flags} -p main -complete -pack -importcfg {lib}/importcfg -o main.a {sources}"
    - "{go.tools}/link -s -w -buildmode exe -importcfg {lib}/importcfg -o main main.a"
  keep: [main]
  run: "{bin}/main"
  env: {GOMAXPROCS: "1", GOMEMLIMIT: "{heap_mb}MiB"}
  out_of_memory: ["runtime: out of memory", "fatal error: out of memory", "runtime: cannot allocate memory", "goroutine stack exceeds"]
  crash: '(?m)^goroutine \d+ '
  errors:
    "panic: ": panic
    "index out of range": "panic: index out of range"
    "slice bounds out of range": "panic: slice bounds out of range"
    "integer divide by zero": "panic: division by zero"
    "nil pointer dereference": "panic: nil pointer"
    "assignment to entry in nil map": "panic: the map was never made"
    "makeslice: ": "panic: a size is negative or too large"
    "all goroutines are asleep": deadlock
  starter: |
    package main

    import (
    	"bufio"
    	"fmt"
    	"os"
    )

    func main() {
    	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
    	defer out.Flush()
    	var n int
    	fmt.Fscan(in, &n)
    }

java:
  name: Java
  extensions: [.java]
  dialect: java
  entry: '\bvoid\s+main\s*\('
  tools:
    jdk: &jdk
      find: [javac]
      install: default-jdk-headless
      version_file: release
      # Some builds of Java 8 have no such file.
      version: [-version]
      paths: [/etc/java*]
  compile: >-
    {jdk} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx1500m
    -J-Dfile.encoding=UTF-8 -encoding UTF-8 -proc:none -nowarn {flags} -d . {sources}
  # The old generation is as large as the limit, so that one array can fill it.
  run: >-
    {jdk.home}/bin/java -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData
    -Xmn32m -Xms40m -Xmx{memory_mb+32}m -Xss{stack_mb}m
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -cp {bin} {class}
  overhead: 96MB
  out_of_memory: &jvm-memory [java.lang.OutOfMemoryError, java.lang.StackOverflowError]
  crash: &jvm-crash '(?m)^(Exception in thread|Error: )'
  thread_crash: &jvm-thread-crash 'Exception in thread "|thrown from the UncaughtExceptionHandler in thread'
  errors: &jvm-errors
    "Exception in thread": uncaught exception
    ArithmeticException: "ArithmeticException: division by zero or overflow"
    ClassCastException: "ClassCastException: a value has the wrong type"
    ConcurrentModificationException: "ConcurrentModificationException: a collection changed while in use"
    EmptyStackException: "EmptyStackException: the stack is empty"
    FileNotFoundException: "FileNotFoundException: no such file"
    IllegalArgumentException: "IllegalArgumentException: invalid argument"
    IndexOutOfBoundsException: "IndexOutOfBoundsException: index out of range"
    ArrayIndexOutOfBoundsException: "ArrayIndexOutOfBoundsException: index out of range"
    StringIndexOutOfBoundsException: "StringIndexOutOfBoundsException: index out of range"
    InputMismatchException: "InputMismatchException: the input is not of that type"
    NegativeArraySizeException: "NegativeArraySizeException: a size is negative"
    NoSuchElementException: "NoSuchElementException: nothing is left to read or take"
    NullPointerException: "NullPointerException: a value is null"
    NumberFormatException: "NumberFormatException: the text is not a number"
  starter: |
    import java.io.*;
    import java.util.*;

    public class Main {
        public static void main(String[] args) throws IOException {
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        }
    }

kotlin:
  name: Kotlin
  extensions: [.kt]
  dialect: kotlin
  entry: '\bfun\s+main\s*\('
  tools:
    kotlin:
      find: [kotlinc]
      install: kotlin
      marker: lib/kotlin-compiler.jar
      version_file: lib/kotlin-stdlib.jar
    jdk: {<<: *jdk, find: [java]}
  compile: >-
    {jdk} -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xss64m -Xmx1500m
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -Dkotlin.colors.enabled=false -cp {kotlin.home}/lib/kotlin-compiler.jar
    org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -kotlin-home {kotlin.home} -no-reflect -nowarn {flags} -d classes {sources}
  keep: [classes]
  run: >-
    {jdk} -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData
    -Xmn32m -Xms40m -Xmx{memory_mb+32}m -Xss{stack_mb}m
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -cp {bin}/classes:{kotlin.home}/lib/kotlin-stdlib.jar {class}
  overhead: 96MB
  out_of_memory: *jvm-memory
  crash: *jvm-crash
  thread_crash: *jvm-thread-crash
  errors: *jvm-errors
  starter: |
    fun main() {
        val input = System.`in`.bufferedReader()
    }

javascript:
  name: JavaScript
  extensions: [.js, .cjs, .mjs]
  dialect: javascript
  entry: 'require\.main\s*=='
  tools:
    node:
      find: [node, nodejs]
      install: nodejs
      locate: {args: [-p, process.execPath], pattern: '(?m)^(?P<path>/.*)$'}
  compile: "{node} --check {main}"
  run: >-
    {node} --v8-pool-size=1 --single-threaded-gc --max-old-space-size={memory_mb+16} --max-semi-space-size=8
    --stack-size={stack_kb} {flags} {main}
  overhead: 96MB
  out_of_memory: [out of memory, Array buffer allocation failed, Maximum call stack size exceeded, invalid size error]
  crash: '(?m)^(Node\.js v\d|    at .*:\d+:\d+)'
  debug: {report: '(?m)^(\w*Error( \[\w+\])?(: |$)|Node\.js v\d|    at .*:\d+:\d+)'}
  errors:
    "Error: ": uncaught exception
    "ENOENT: no such file": "Error: no such file"
    "RangeError: ": "RangeError: a value is out of range"
    "ReferenceError: ": "ReferenceError: a name is not defined"
    "SyntaxError: ": "SyntaxError: the text cannot be parsed"
    "TypeError: ": "TypeError: a value is undefined or has the wrong type"
  starter: |
    const lines = require("fs").readFileSync(0, "utf8").split("\n");

rust:
  name: Rust
  extensions: [.rs]
  dialect: rust
  entry: '\bfn\s+main\s*\('
  tools:
    rustc:
      find: [rustc]
      install: rustc
      locate: {args: [--print, sysroot], pattern: '(?m)^(?P<home>/.*)$'}
    cc: {find: [cc, gcc, clang], install: gcc}
  standard: "2021"
  flags: -C opt-level=2 -C codegen-units=1 -C strip=debuginfo --cfg online_judge
  compile: "{rustc} --edition={standard} {flags} -A warnings -C linker={cc} --crate-name main -o main {main}"
  keep: [main]
  run: "{bin}/main"
  out_of_memory: ["memory allocation of "]
  errors:
    " panicked at ": panic
    "index out of bounds": "panic: index out of range"
    "attempt to divide by zero": "panic: division by zero"
    "`Option::unwrap()` on a `None`": "panic: unwrapped a None"
    "`Result::unwrap()` on an `Err`": "panic: unwrapped an Err"
    "capacity overflow": "panic: a size is too large"
    "has overflowed its stack": a thread overflowed its stack
  thread_crash: "thread '.*'.* panicked at "
  debug: {report: " panicked at "}
  starter: |
    use std::io::Read;

    fn main() {
        let mut input = String::new();
        std::io::stdin().read_to_string(&mut input).unwrap();
    }
