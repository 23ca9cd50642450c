package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// commands times each command on the example of each kind, with an empty cache.
// The baseline is the same with --cold, since no script does most of this work.
func (b *bench) commands() {
	fmt.Println("with a runtime that is started once, and then with --cold")
	for kind := range strings.FieldsSeq("stdio function class dialogue tool files project suite") {
		if !b.only.MatchString(kind) {
			continue
		}
		warm, cold := b.timeCommands(kind), b.timeCommands(kind, "--cold")
		fmt.Printf("%-9s", kind)
		for i, each := range warm {
			fmt.Printf("  %s %v / %v", each.name, round(each.took), round(cold[i].took))
		}
		fmt.Println()
	}
}

type timing struct {
	name string
	took time.Duration
}

func (b *bench) timeCommands(kind string, flags ...string) (times []timing) {
	course, student := b.newCourse(kind), filepath.Join(b.temp(), "student")
	measure := func(name, dir string, args ...string) {
		check(os.Setenv("GAVEL_CACHE", b.temp()))
		took, _ := timed(exec.Command(b.gavel, append(append(args, "-C", dir), flags...)...))
		times = append(times, timing{name, took})
	}
	solver := must(filepath.Glob(course + "/reference/p/solution*"))[0]
	measure("gen", course, "gen", "p")
	measure("verify", course, "verify", "p")
	measure("run", course, "run", "p", solver)
	timed(exec.Command(b.gavel, "export", "-C", course, "p", "--to", "student", "--out", student,
		"--gavel-source", "https://example.org/gavel.git#v1"))
	measure("student's run", student, "run", "p", solver)
	if kind != "suite" {
		measure("explain", course, "explain", "p", solver)
	}
	return times
}
