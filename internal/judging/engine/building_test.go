package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const roomyLimits = "time_limit: 5s\nmemory_limit: 128MB\n"

func TestBuilding(t *testing.T) {
	t.Parallel()
	trials := map[string]files{}
	for _, file := range testenv.Must(txtar.ParseFile("testdata/building.txtar")).Files {
		trial, name, _ := strings.Cut(file.Name, "/")
		if trials[trial] == nil {
			trials[trial] = files{}
		}
		trials[trial][name] = string(file.Data)
	}
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			id := lang.ID(strings.Fields(name)[0])
			skipSlowToolchain(t, id)
			runBuildingTrial(t, id, trial)
		})
	}
}

func runBuildingTrial(t *testing.T, id lang.ID, trial files) {
	for _, tool := range []string{"make", "cmake"} {
		if _, err := exec.LookPath(tool); err != nil && strings.Contains(trial["manifest"], tool) {
			testenv.Lacks(t, err)
		}
	}
	given := files{}
	for name, text := range trial {
		if strings.HasPrefix(name, "given/") {
			given["problems/p/"+name] = text
		}
	}
	b := newBench(t, usualLevel(), newCourse(t, roomyLimits+trial["manifest"], given, "1", "3 4\n", "7\n"))
	b.needs(id)
	work := filepath.Join(testenv.Write(t, privateDir(t), trial), "work")
	paths := []string{work}
	if entries := testenv.Must(os.ReadDir(work)); len(entries) == 1 {
		paths = append(paths, filepath.Join(work, entries[0].Name()))
	}
	want := strings.Split(strings.TrimSpace(trial["want"]), "\n")
	for _, path := range paths {
		expect(t, b.judgePath(path, nil), result.Verdict(want[0]), want[1:]...)
	}
}

func TestEachRunGetsItsOwnDataFiles(t *testing.T) {
	t.Parallel()
	p := newCourse(t, roomyLimits, nil, "1", "", "255 13 10", "2", "", "255 13 10", "3", "", "255 13 10")
	work := files{
		"main.py":   "file = open('bytes.bin', 'r+b')\nprint(*file.read())\nfile.write(b'more')\nfile.close()\n",
		"bytes.bin": "\xFF\r\n",
	}
	b := newBench(t, usualLevel(), p)
	b.needs("python")
	expect(t, b.judgePath(testenv.Write(t, privateDir(t), work), nil), result.Accepted)
	// JSON would spell these bytes as it does the others, so the cache must not go by that.
	work["bytes.bin"] = "\xFE\r\n"
	expect(t, b.judgePath(testenv.Write(t, privateDir(t), work), nil), result.WrongAnswer, "254")
}

func TestMakeAtEachLevel(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("make"); err != nil {
		testenv.Lacks(t, err)
	}
	for _, level := range levelsToRepeatAt() {
		t.Run(string(level), func(t *testing.T) {
			settings := files{"gavel.yaml": "limits: {compile_time: 2s}"}
			b := newBench(t, level, newCourse(t, roomyLimits+"build: make\nrun: ./out/sum", settings, "1", "", "7"))
			b.needs("c")
			work := files{
				"sum.c":    cMain(`puts("7");`),
				"Makefile": "out/sum: sum.o\r\n\tmkdir -p out && $(CC) -o $@ $^\r\n",
			}
			expect(t, b.judgePath(testenv.Write(t, privateDir(t), work), nil), result.Accepted)
			work["Makefile"] = "all:\n\tsleep 20\n"
			expect(t, b.judgePath(testenv.Write(t, privateDir(t), work), nil), result.CompileError, "compile_time")
		})
	}
}
