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
      # Debian's matplotlib does not start without this.
      paths: [/etc/matplotlibrc]
      locate: &python-locate
        args: [-I, -c, "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"]
        pattern: '(?m)^(?P<path>/.*)\n(?P<home>/.*)\n(?P<base>/.*)$'
  flags: -B -s
  compile: "{python} -I -S {lib}/check.py {sources}"
  run: "{python} {flags} {main}"
  env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0", OPENBLAS_NUM_THREADS: "1"}
  out_of_memory: [MemoryError]
  crash: '(?m)^Traceback \(most recent call last\)'
  # The traceback of an error that a function has caught starts at that function.
  uncaught: {status: 1, report: 'Traceback \(most recent call last\):\n  File .*, in <module>\n'}
  thread_crash: '(?m)Exception (in thread .*:$|ignored in thread started by)'
  errors:
    "Traceback (most recent call last)": uncaught_exception
    AssertionError: "AssertionError: assertion_failed"
    AttributeError: "AttributeError: no_such_attribute"
    EOFError: "EOFError: input_ended"
    FileNotFoundError: "FileNotFoundError: no_such_file"
    ImportError: "ImportError: import_failed"
    IndexError: "IndexError: index_out_of_range"
    KeyError: "KeyError: no_such_key"
    ModuleNotFoundError: "ModuleNotFoundError: no_such_module"
    NameError: "NameError: name_not_defined"
    OverflowError: "OverflowError: number_too_large"
    PermissionError: "PermissionError: sandbox_forbids"
    RecursionError: "RecursionError: recursion_too_deep"
    TypeError: "TypeError: value_wrong_type"
    UnboundLocalError: "UnboundLocalError: used_before_set"
    ValueError: "ValueError: value_not_valid"
    ZeroDivisionError: "ZeroDivisionError: division_by_zero"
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
