# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

go:
  name: Go
  extensions: [.go]
  dialect: go
  entry: '\bfunc\s+main\s*\('
  tools:
    go:
      find: [go]
      install: golang-go
      version: [version]
      locate: {args: [env, GOROOT, GOTOOLDIR], pattern: '(?m)^(?P<home>/.*)\n(?P<tools>/.*)$'}
  compile:
    - "{go.tools}/compile {flags} -p main -complete -pack -importcfg {lib}/importcfg -o main.a {sources}"
    - "{go.tools}/link -s -w -buildmode exe -importcfg {lib}/importcfg -o main main.a"
  keep: [main]
  run: "{bin}/main"
  env: {GOMAXPROCS: "1", GOMEMLIMIT: "{heap_mb}MiB"}
  out_of_memory: ["runtime: out of memory", "fatal error: out of memory", "runtime: cannot allocate memory", "goroutine stack exceeds"]
  crash: '(?m)^goroutine \d+ '
  uncaught: {status: 2}
  errors:
    "panic: ": panic
    "index out of range": "panic: index_out_of_range"
    "slice bounds out of range": "panic: slice_bounds_out_of_range"
    "integer divide by zero": "panic: division_by_zero"
    "nil pointer dereference": "panic: nil_pointer"
    "assignment to entry in nil map": "panic: map_never_made"
    "makeslice: ": "panic: size_invalid"
    "all goroutines are asleep": deadlock
  starter: |
    package main

    import (
    	"bufio"
    	"fmt"
    	"os"
    )

    func main() {
    	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
    	defer out.Flush()
    	var n int
    	fmt.Fscan(in, &n)
    }
