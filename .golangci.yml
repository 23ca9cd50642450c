version: "2"
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocognit, misspell, nilnil, nolintlint, revive, unconvert, unparam]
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
      # A struct may embed several messages for JSON's sake, so a selector names the one that it means.
      checks: [all, -ST1005, -QF1008]
    nolintlint:
      require-explanation: true
