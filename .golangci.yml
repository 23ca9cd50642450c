version: "2"
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocognit, misspell, nilnil, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # These are deferred on what was only read, or is thrown away.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (io/fs.File).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (*debug/elf.File).Close
        - (*archive/zip.ReadCloser).Close
        - golang.org/x/sys/unix.Close
        - os.RemoveAll
    gocognit:
      min-complexity: 35
    staticcheck:
      # Messages are for users, and may start with a language's name.
      checks: [all, -ST1005]
    nolintlint:
      require-explanation: true
    # A package may import only those listed, which lie below it in docs/architecture.md.
    depguard:
      rules:
        grade:
          {list-mode: lax, files: ['**/internal/grade/*.go', '!$test'], deny: &own [{pkg: gavel/, desc: imports point down}], allow: [gavel/internal/author, gavel/internal/classroom, gavel/internal/cluster, gavel/internal/content, gavel/internal/course, gavel/internal/document, gavel/internal/engine, gavel/internal/explain, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/report, gavel/internal/result, gavel/internal/sandbox, gavel/internal/text, gavel/internal/unit, gavel/internal/version]}
        cluster:
          {list-mode: lax, files: ['**/internal/cluster/*.go', '!$test'], deny: *own, allow: [gavel/internal/content, gavel/internal/engine, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/program, gavel/internal/result, gavel/internal/text, gavel/internal/unit, gavel/internal/version]}
        report:
          {list-mode: lax, files: ['**/internal/report/*.go', '!$test'], deny: *own, allow: [gavel/internal/author, gavel/internal/cache, gavel/internal/course, gavel/internal/doctor, gavel/internal/exchange, gavel/internal/fault, gavel/internal/harden, gavel/internal/language, gavel/internal/lazy, gavel/internal/result, gavel/internal/sandbox, gavel/internal/statement, gavel/internal/text, gavel/internal/unit]}
        exchange:
          {list-mode: lax, files: ['**/internal/exchange/*.go', '!$test'], deny: *own, allow: [gavel/internal/author, gavel/internal/compare, gavel/internal/content, gavel/internal/course, gavel/internal/document, gavel/internal/engine, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/result, gavel/internal/statement, gavel/internal/text, gavel/internal/unit]}
        harden:
          {list-mode: lax, files: ['**/internal/harden/*.go', '!$test'], deny: *own, allow: [gavel/internal/author, gavel/internal/content, gavel/internal/course, gavel/internal/engine, gavel/internal/explain, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/result, gavel/internal/text, gavel/internal/unit]}
        explain:
          {list-mode: lax, files: ['**/internal/explain/*.go', '!$test'], deny: *own, allow: [gavel/internal/author, gavel/internal/content, gavel/internal/course, gavel/internal/engine, gavel/internal/fault, gavel/internal/program, gavel/internal/result, gavel/internal/shape, gavel/internal/text]}
        statement:
          {list-mode: lax, files: ['**/internal/statement/*.go', '!$test'], deny: *own, allow: [gavel/internal/fault, gavel/internal/lazy, gavel/internal/text]}
        doctor:
          {list-mode: lax, files: ['**/internal/doctor/*.go', '!$test'], deny: *own, allow: [gavel/internal/cache, gavel/internal/course, gavel/internal/engine, gavel/internal/language, gavel/internal/program, gavel/internal/result, gavel/internal/sandbox, gavel/internal/unit]}
        author:
          {list-mode: lax, files: ['**/internal/author/*.go', '!$test'], deny: *own, allow: [gavel/internal/cache, gavel/internal/content, gavel/internal/course, gavel/internal/engine, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/program, gavel/internal/result, gavel/internal/sandbox, gavel/internal/shape, gavel/internal/text, gavel/internal/unit, gavel/internal/value, gavel/internal/version]}
        classroom:
          {list-mode: lax, files: ['**/internal/classroom/*.go', '!$test'], deny: *own, allow: [gavel/internal/course, gavel/internal/fault, gavel/internal/lazy, gavel/internal/text, gavel/internal/unit]}
        engine:
          {list-mode: lax, files: ['**/internal/engine/*.go', '!$test'], deny: *own, allow: [gavel/internal/cache, gavel/internal/compare, gavel/internal/content, gavel/internal/course, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/program, gavel/internal/result, gavel/internal/sandbox, gavel/internal/text, gavel/internal/unit, gavel/internal/value, gavel/internal/version]}
        program:
          {list-mode: lax, files: ['**/internal/program/*.go', '!$test'], deny: *own, allow: [gavel/internal/cache, gavel/internal/content, gavel/internal/language, gavel/internal/lazy, gavel/internal/sandbox, gavel/internal/text, gavel/internal/unit, gavel/internal/value]}
        course:
          {list-mode: lax, files: ['**/internal/course/*.go', '!$test'], deny: *own, allow: [gavel/internal/compare, gavel/internal/content, gavel/internal/document, gavel/internal/fault, gavel/internal/language, gavel/internal/lazy, gavel/internal/result, gavel/internal/shape, gavel/internal/text, gavel/internal/unit, gavel/internal/value]}
        shape:
          {list-mode: lax, files: ['**/internal/shape/*.go', '!$test'], deny: *own, allow: [gavel/internal/document, gavel/internal/lazy, gavel/internal/text, gavel/internal/value]}
        language:
          {list-mode: lax, files: ['**/internal/language/*.go', '!$test'], deny: *own, allow: [gavel/internal/content, gavel/internal/document, gavel/internal/lazy, gavel/internal/text, gavel/internal/unit, gavel/internal/value]}
        compare:
          {list-mode: lax, files: ['**/internal/compare/*.go', '!$test'], deny: *own, allow: [gavel/internal/text, gavel/internal/value]}
        value:
          {list-mode: lax, files: ['**/internal/value/*.go', '!$test'], deny: *own, allow: [gavel/internal/lazy, gavel/internal/text]}
        result:
          {list-mode: lax, files: ['**/internal/result/*.go', '!$test'], deny: *own, allow: [gavel/internal/text, gavel/internal/unit]}
        cache:
          {list-mode: lax, files: ['**/internal/cache/*.go', '!$test'], deny: *own, allow: [gavel/internal/content, gavel/internal/unit]}
        sandbox:
          {list-mode: lax, files: ['**/internal/sandbox/*.go', '!$test'], deny: *own, allow: [gavel/internal/lazy, gavel/internal/text, gavel/internal/unit]}
        document:
          {list-mode: lax, files: ['**/internal/document/*.go', '!$test'], deny: *own, allow: [gavel/internal/fault, gavel/internal/lazy, gavel/internal/text, gavel/internal/unit]}
        content:
          {list-mode: lax, files: ['**/internal/content/*.go', '!$test'], deny: *own, allow: [$gostd]}
        text:
          {list-mode: lax, files: ['**/internal/text/*.go', '!$test'], deny: *own, allow: [$gostd]}
        fault:
          {list-mode: lax, files: ['**/internal/fault/*.go', '!$test'], deny: *own, allow: [$gostd]}
        unit:
          {list-mode: lax, files: ['**/internal/unit/*.go', '!$test'], deny: *own, allow: [gavel/internal/lazy]}
        version:
          {list-mode: lax, files: ['**/internal/version/*.go', '!$test'], deny: *own, allow: [$gostd]}
        lazy:
          {list-mode: lax, files: ['**/internal/lazy/*.go', '!$test'], deny: *own, allow: [$gostd]}
        startup:
          {list-mode: lax, files: ['**/internal/startup/*.go', '!$test'], deny: *own, allow: [$gostd]}
