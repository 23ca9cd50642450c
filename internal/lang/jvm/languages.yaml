# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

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
  uncaught: &jvm-uncaught {status: 1, report: '(?m)Exception in thread "main"|^Error: (Could not find or load main|Main method|Unable to initialize main)'}
  thread_crash: &jvm-thread-crash 'Exception in thread "|thrown from the UncaughtExceptionHandler in thread'
  errors: &jvm-errors
    "Exception in thread": uncaught_exception
    ArithmeticException: "ArithmeticException: division_or_overflow"
    ClassCastException: "ClassCastException: value_wrong_type"
    ConcurrentModificationException: "ConcurrentModificationException: collection_changed"
    EmptyStackException: "EmptyStackException: stack_empty"
    FileNotFoundException: "FileNotFoundException: no_such_file"
    IllegalArgumentException: "IllegalArgumentException: invalid_argument"
    IndexOutOfBoundsException: "IndexOutOfBoundsException: index_out_of_range"
    ArrayIndexOutOfBoundsException: "ArrayIndexOutOfBoundsException: index_out_of_range"
    StringIndexOutOfBoundsException: "StringIndexOutOfBoundsException: index_out_of_range"
    InputMismatchException: "InputMismatchException: input_mismatch"
    NegativeArraySizeException: "NegativeArraySizeException: size_negative"
    NoSuchElementException: "NoSuchElementException: nothing_left"
    NullPointerException: "NullPointerException: value_null"
    NumberFormatException: "NumberFormatException: text_not_number"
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
  uncaught: *jvm-uncaught
  thread_crash: *jvm-thread-crash
  errors: *jvm-errors
  starter: |
    fun main() {
        val input = System.`in`.bufferedReader()
    }
