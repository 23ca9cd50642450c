# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: gotest
  aliases: [testing]
  order: 7
  name: Go's testing
  dialect: go
  drivers: [gavel-main.go.txt, gavel-request.go.txt]
  holds: '\bfunc\s+Test(\P{Ll}\w*)?\s*\(\w+\s+\*testing\.T\)'
  tampers: '\bflag\.(?:CommandLine\.)?Set\s*\(\s*["`]test\.\w*|(?m)^(?:func|var|const)\s+(len|cap|panic|recover|true|false|nil)\b'
  repair:
    error_at: '(?m)^([^\s:][^:\n]*):(\d+):\d+: '
    body: 'panic("MESSAGE")'
    import: '(?m)^([ \t]*(?:import[ \t]+)?)(?:[\w.]+[ \t]+)?("[^"\n]*")'
    without: '${1}_ $2'
  trial:
    trial_test.go: |
      package main

      import "testing"

      func TestTrial(t *testing.T) {}
