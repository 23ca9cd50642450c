# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: gotest
  aliases: [testing]
  order: 7
  name: Go's testing
  dialect: go
  drivers: [gavel-main.go.txt, gavel-request.go.txt]
  trial:
    trial_test.go: |
      package main

      import "testing"

      func TestTrial(t *testing.T) {}
