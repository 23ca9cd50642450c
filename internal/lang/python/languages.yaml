# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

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
