racket:
  name: Racket
  extensions: [.rkt]
  imports: '"[^"\n]+\.rkt"'
  allowance_of: javascript
  tools:
    racket: {find: [racket], install: racket, paths: [/etc/racket]}
  compile: "{racket} -u {lib}/build.rkt {src} {module}.rkt"
  run: "{racket} -u {bin}/{module}.rkt"
  env: {PLT_COMPILED_FILE_CHECK: exists}
  # The runtime takes half of this, and collects fully only when its memory has doubled.
  overhead: 256MB
  out_of_memory: [out of memory]
  crash: '(?m)^  context\.\.\.:$|^uncaught exception: '
  errors:
    "contract violation": invalid_argument
    "arity mismatch": invalid_argument
    "cannot open input file": no_such_file
    "cannot reference an identifier before": used_before_set
    "division by zero": division_by_zero
    "given: #<eof>": input_ended
    "index is out of range": index_out_of_range
    "no matching clause": no_pattern_matches
    "no value found for key": no_such_key
    "uncaught exception: ": uncaught_exception
  files:
    build.rkt: |
      #lang racket/base
      ;; Compiled code goes beside its source, so this compiles a copy.
      (require compiler/cm racket/cmdline racket/file racket/string)
      (define-values (src main) (command-line #:args (src main) (values src main)))
      (for ([name (directory-list src)])
        (copy-directory/files (build-path src name) name))
      (define (reject e)
        (define here (path->string (current-directory)))
        (eprintf "~a\n" (string-replace (exn-message e) here (string-append src "/")))
        (exit 1))
      (with-handlers ([exn:fail? reject])
        ;; Messages leave this folder out of a path.
        (parameterize ([current-namespace (make-base-empty-namespace)]
                       [current-directory-for-user "/nowhere"])
          (managed-compile-zo main)))
  starter: |
    #lang racket

    (define lines (port->lines))
