csharp:
  name: C#
  extensions: [.cs]
  entry: '\bstatic\b[^;{(]*\bMain\s*\('
  allowance_of: java
  tools:
    mcs: {find: [mcs], install: mono-mcs, paths: [/etc/mono]}
    mono: {find: [mono], install: mono-runtime}
  flags: -optimize+ -define:ONLINE_JUDGE -r:System.Numerics
  compile: "{mcs} -codepage:utf8 -debug -warn:0 {flags} -out:main.exe {sources}"
  run: "{mono} --debug {bin}/main.exe"
  env:
    # At a hard bound Mono would abort, and say why only in its log.
    MONO_GC_PARAMS: "major=marksweep,soft-heap-limit={memory_mb+16}m"
    MONO_DISABLE_SHARED_AREA: "1"
    # Mono would say on standard output that the sandbox lets it set no priority.
    MONO_LOG_DEST: /dev/null
    MONO_DEBUG: no-gdb-backtrace
  overhead: 64MB
  out_of_memory: [OutOfMemoryException, StackOverflowException]
  crash: '(?m)^Unhandled Exception:'
  errors:
    "Unhandled Exception:": uncaught_exception
    ArgumentException: "ArgumentException: invalid_argument"
    ArgumentNullException: "ArgumentNullException: value_null"
    ArgumentOutOfRangeException: "ArgumentOutOfRangeException: value_out_of_range"
    DivideByZeroException: "DivideByZeroException: division_by_zero"
    FileNotFoundException: "FileNotFoundException: no_such_file"
    FormatException: "FormatException: text_cannot_be_parsed"
    IndexOutOfRangeException: "IndexOutOfRangeException: index_out_of_range"
    InvalidCastException: "InvalidCastException: value_wrong_type"
    KeyNotFoundException: "KeyNotFoundException: no_such_key"
    NullReferenceException: "NullReferenceException: value_null"
    System.OverflowException: "OverflowException: number_too_large"
  starter: |
    using System;

    class Program
    {
        static void Main()
        {
            string input = Console.In.ReadToEnd();
        }
    }
