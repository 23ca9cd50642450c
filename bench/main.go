// Bench measures gavel, with the sandbox on, against baselines in the same run.
// It builds gavel from the repository that it is run in.
//
//	go run ./bench [-isolate PATH] [-only PATTERN] [-pairs N] [-scale N] [NAME...]
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// A bench is the built gavel, and a folder to work in.
type bench struct {
	gavel, dir   string
	isolate      string
	only         *regexp.Regexp
	pairs, scale int
	// shown holds the input that explain has shown for each solution, by its name.
	shown map[string]string
}

type benchmark struct {
	name string
	run  func(*bench)
}

var benchmarks = []benchmark{
	{"cases", (*bench).cases}, {"classes", (*bench).classes}, {"regrade", (*bench).regrade}, {"commands", (*bench).commands},
	{"compare", (*bench).compare}, {"start", (*bench).start}, {"explain", (*bench).explain},
	{"tries", (*bench).tries}, {"explained", (*bench).explained}, {"busy", (*bench).busy},
	{"workers", (*bench).workers}, {"coordinator", (*bench).coordinator},
}

func main() {
	log.SetFlags(0)
	b := &bench{dir: must(os.MkdirTemp("", "gavel-bench-")), shown: map[string]string{}}
	defer os.RemoveAll(b.dir)
	flag.StringVar(&b.isolate, "isolate", "", "the `PATH` of an isolate that is set up, as one more baseline")
	only := flag.String("only", "", "a `PATTERN` for the languages of classes, and the kinds of commands")
	flag.IntVar(&b.pairs, "pairs", 3, "how often each of classes and its script take turns")
	flag.IntVar(&b.scale, "scale", 1, "a factor for the size of each of classes")
	flag.Parse()
	b.only = regexp.MustCompile(*only)
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(benchmarks, func(known benchmark) bool { return known.name == name }) {
			log.Panicf("there is no benchmark %q; see docs/performance.md", name)
		}
	}
	b.gavel = filepath.Join(b.dir, "gavel")
	build := exec.Command("go", "build", "-o", b.gavel, "gavel")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	timed(build)
	for _, each := range benchmarks {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), each.name) {
			fmt.Println("==", each.name)
			check(os.Setenv("GAVEL_CACHE", b.temp()))
			each.run(b)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func (b *bench) temp() string { return must(os.MkdirTemp(b.dir, "")) }

// write makes files in a new folder, which it returns.
func (b *bench) write(files map[string]string) string {
	dir := b.temp()
	for name, text := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// timed runs a command, which may exit with 0 or 1, and returns what it printed.
func timed(command *exec.Cmd) (time.Duration, []byte) {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	started := time.Now()
	err := command.Run()
	took := time.Since(started)
	if err != nil && (command.ProcessState.ExitCode() != 1 || stdout.Len() == 0) {
		log.Panicf("%v: %v\n%s", command.Args, err, &stderr)
	}
	return took, stdout.Bytes()
}

// ask runs gavel, and reads its JSON into a value.
func (b *bench) ask(into any, args ...string) time.Duration {
	took, printed := timed(exec.Command(b.gavel, append(args, "--format", "json")...))
	check(json.Unmarshal(printed, into))
	return took
}

func median[T time.Duration | int64 | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
