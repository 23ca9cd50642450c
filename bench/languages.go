package main

import (
	_ "embed"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

//go:embed classes.txtar
var classPrograms []byte

// A language is a class in classes.txtar, and how a shell script builds the file $0 in the folder $OUT/$0 and runs it.
type language struct {
	name       string
	students   int
	build, run string
}

const (
	buildCPP  = `g++ -std=gnu++17 -O2 -o "$OUT/$0/main" "$0"`
	runBinary = `"$OUT/$0/main"`
)

var languages = []language{
	{"python", 60, "true", `python3 "$0"`},
	{"java", 20, `javac -d "$OUT/$0" "$0"`, `java -cp "$OUT/$0" Main`},
	{"kotlin", 12, `kotlinc -nowarn -d "$OUT/$0" "$0"`, `java -cp "$OUT/$0:$KOTLIN_STDLIB" "$(echo "${0%.kt}" | tr s S)Kt"`},
	{"javascript", 30, "true", `node "$0"`},
	{"cpp-bits", 60, buildCPP, runBinary},
	{"cpp", 60, buildCPP, runBinary},
	{"c", 60, `gcc -O2 -o "$OUT/$0/main" "$0"`, runBinary},
	{"go", 60, `GOCACHE="$OUT/cache" go build -o "$OUT/$0/main" "$0"`, runBinary},
	{"rust", 60, `rustc -O -o "$OUT/$0/main" "$0"`, runBinary},
}

// script is what a course would write for itself: two jobs, with no sandbox, limits, comparison or reports.
func (l language) script() string {
	return `ls | xargs -P 2 -n 1 sh -c 'mkdir "$OUT/$0" && ` + l.build +
		` && for input in "$CASES"/*.in; do ` + l.run + ` < "$input" > /dev/null || exit; done' && echo done`
}

// newCourse starts a course whose problem p is the example of a kind.
func (b *bench) newCourse(kind string) string {
	course := filepath.Join(b.temp(), "course")
	timed(exec.Command(b.gavel, "init", course))
	timed(exec.Command(b.gavel, "new", "-C", course, "p", "--kind", kind))
	return course
}

// courseOf30 is the example on standard input, with 30 of its cases at even steps.
func (b *bench) courseOf30() string {
	const cases = 30
	whole := b.newCourse("stdio")
	b.ask(new(any), "gen", "-C", whole, "p")
	files := map[string]string{
		"gavel.yaml":              string(must(os.ReadFile(whole + "/gavel.yaml"))),
		"problems/p/problem.yaml": "time_limit: 2s\nmemory_limit: 256MB\n",
	}
	inputs := must(filepath.Glob(whole + "/testcases/p/*.in"))
	for i := range cases {
		stem := strings.TrimSuffix(inputs[i*len(inputs)/cases], ".in")
		for _, ending := range []string{".in", ".out"} {
			files["testcases/p/"+filepath.Base(stem)+ending] = string(must(os.ReadFile(stem + ending)))
		}
	}
	return b.write(files)
}

// classIn writes different programs, taking the language's styles in turn.
func (b *bench) classIn(l language) string {
	programs := filesIn(classPrograms)
	styles := slices.DeleteFunc(slices.Sorted(maps.Keys(programs)), func(name string) bool { return path.Dir(name) != l.name })
	students := map[string]string{}
	for i := range l.students * b.scale {
		style, comment := styles[i%len(styles)], "//"
		if l.name == "python" {
			comment = "#"
		}
		students[fmt.Sprint("s", i, path.Ext(style))] = fmt.Sprintln(programs[style], comment, "student", i)
	}
	return b.write(students)
}

// classes grades a class in each language with an empty cache, beside the script.
func (b *bench) classes() {
	course := b.courseOf30()
	const findStdlib = `c=$(command -v kotlinc) && find "$(dirname "$(realpath "$c")")/.." -name kotlin-stdlib.jar || true`
	_, found := timed(exec.Command("sh", "-c", findStdlib))
	stdlib, _, _ := strings.Cut(string(found), "\n")
	for _, l := range languages {
		if !b.only.MatchString(l.name) {
			continue
		}
		students := b.classIn(l)
		var scripted, judged []time.Duration
		for range b.pairs {
			shell := exec.Command("sh", "-c", l.script())
			shell.Dir = students
			shell.Env = append(os.Environ(), "OUT="+b.temp(), "CASES="+course+"/testcases/p", "KOTLIN_STDLIB="+stdlib)
			took, printed := timed(shell)
			if !strings.HasSuffix(string(printed), "done\n") {
				log.Panicf("the script failed in %s", l.name)
			}
			check(os.Setenv("GAVEL_CACHE", b.temp()))
			var r results
			scripted = append(scripted, took)
			judged = append(judged, b.ask(&r, "grade", "-C", course, students, "--problem", "p", "--out", b.temp(), "--jobs", "2"))
			r.accepted()
		}
		fmt.Printf("%-10s %4d programs: the script %-6v gavel %-6v %.2f times as fast\n", l.name, l.students*b.scale,
			round(median(scripted)), round(median(judged)), ratio(median(scripted), median(judged)))
	}
}
