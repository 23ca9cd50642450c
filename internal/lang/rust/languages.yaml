# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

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
    "index out of bounds": "panic: index_out_of_range"
    "attempt to divide by zero": "panic: division_by_zero"
    "`Option::unwrap()` on a `None`": "panic: unwrapped_none"
    "`Result::unwrap()` on an `Err`": "panic: unwrapped_err"
    "capacity overflow": "panic: size_too_large"
    "has overflowed its stack": thread_stack_overflow
  uncaught: {status: 101, report: "thread 'main'.* panicked at "}
  thread_crash: "thread '.*'.* panicked at "
  debug: {report: " panicked at "}
  starter: |
    use std::io::Read;

    fn main() {
        let mut input = String::new();
        std::io::stdin().read_to_string(&mut input).unwrap();
    }
