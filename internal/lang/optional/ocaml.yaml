ocaml:
  name: OCaml
  extensions: [.ml]
  includes: [.mli]
  imports: '\b[A-Z]\w*\.|\b(open!?|include|module \w+ =) +\w+'
  tools:
    ocamlopt: {find: [ocamlopt], install: ocaml}
  flags: -O3 -g -I +str str.cmxa
  compile: "sh {lib}/build.sh {ocamlopt} {src} {flags}"
  keep: [main]
  run: "{bin}/main"
  # The collector would otherwise let garbage grow as large as the live data.
  env: {OCAMLRUNPARAM: "b,o=60"}
  overhead: 32MB
  out_of_memory: [Out_of_memory, Out of memory, out of memory, Stack_overflow, Stack overflow]
  crash: '(?m)Fatal error: exception '
  uncaught: {status: 2}
  errors:
    "Fatal error: exception ": uncaught_exception
    Assert_failure: "Assert_failure: assertion_failed"
    "Assertion failed": "Assert_failure: assertion_failed"
    Division_by_zero: "Division_by_zero: division_by_zero"
    End_of_file: "End_of_file: input_ended"
    'Failure("int_of_string")': "Failure: text_not_number"
    "index out of bounds": "Invalid_argument: index_out_of_range"
    Match_failure: "Match_failure: no_pattern_matches"
    "Pattern matching failed": "Match_failure: no_pattern_matches"
    "No such file": "Sys_error: no_such_file"
    Scan_failure: "Scan_failure: input_mismatch"
  files:
    build.sh: |
      # The compiler writes beside its sources, and wants them in the order of their dependencies.
      set -eu
      ocamlopt=$1 src=$2
      shift 2
      find "$src" -name '*.ml' -o -name '*.mli' | while read -r file; do
        { printf '# 1 "%s"\n' "$file"; cat "$file"; } >"$(basename "$file" | tr ' ' _)"
      done
      # It is the compiler that reports a syntax error.
      ordered=$("$ocamlopt" -depend -sort ./*.ml* 2>/dev/null) || ordered=$(ls ./*.ml*)
      exec "$ocamlopt" -w -a "$@" -o main $ordered
  starter: |
    let () =
      let _input = Scanf.Scanning.stdin in
      ()
