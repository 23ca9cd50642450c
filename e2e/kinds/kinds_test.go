// Package kinds takes an example of every kind of problem through every command.
// Its gavel is the test's own program, so that a kind which only a test defines is among them.
package kinds

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"gavel/cmd"
	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/kind"
	"gavel/internal/kind/kinds"
)

type withCache struct{ *testing.M }

func (m withCache) Run() int { return testenv.Main(m.M) }

func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"gavel": func() { os.Exit(cmd.Main(fstest.MapFS{})) }})
}

// ownExamples holds the examples of the kinds that have no folder. Any other's are its testdata/*.txtar.
// An example is a course with the problem p, whose reference solver is right, and class/wrong/p.py.
var ownExamples = map[string]string{}

func examplesOf(d kind.Definition) map[string]*txtar.Archive {
	examples := map[string]*txtar.Archive{}
	if text, found := ownExamples[d.Name]; found {
		examples[d.Name] = txtar.Parse([]byte(text))
	}
	for _, file := range testenv.Must(filepath.Glob("../../internal/kind/" + d.Name + "/testdata/*.txtar")) {
		examples[strings.TrimSuffix(filepath.Base(file), ".txtar")] = testenv.Must(txtar.ParseFile(file))
	}
	return examples
}

func TestEveryKind(t *testing.T) {
	for _, d := range kinds.All {
		examples := examplesOf(d)
		if len(examples) == 0 {
			t.Errorf("the kind %s has no example", d.Name)
		}
		for name, archive := range examples {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				x := newExample(t, archive)
				if got, want := fmt.Sprintf("%T", x.kind), fmt.Sprintf("%T", d.Zero); got != want {
					t.Fatalf("it is a %s, and no %s", got, want)
				}
				x.author()
				x.search()
				x.grade()
				x.export()
			})
		}
	}
}

type example struct {
	*testing.T
	dir    string
	kind   kind.Kind
	traits kind.Traits
}

const right, wrong = "class/right/p.py", "class/wrong/p.py"

func newExample(t *testing.T, archive *txtar.Archive) example {
	x := example{T: t, dir: t.TempDir()}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "reference/p/") {
			archive.Files = append(archive.Files, txtar.File{Name: right, Data: file.Data})
		}
	}
	archive.Files = append(archive.Files, txtar.File{Name: "gavel.yaml", Data: []byte("defaults: {time_limit: 2s, memory_limit: 256MB}")})
	if err := txtar.Write(archive, x.dir); err != nil {
		t.Fatal(err)
	}
	p := testenv.Must(testenv.Must(course.OpenDir(x.dir)).Problem("p"))
	x.kind, x.traits = p.Kind, p.Traits
	if p.Traits.ListsTests {
		if err := exec.Command("python3", "-c", "import pytest").Run(); err != nil {
			testenv.Lacks(t, "pytest")
		}
	}
	return x
}

func (x example) command(args string) *exec.Cmd {
	command := exec.CommandContext(x.Context(), "gavel", strings.Fields(args)...)
	command.Dir = x.dir
	command.Env = append(os.Environ(), "GAVEL_CREDENTIAL=a-token-for-these-tests")
	return command
}

// expect runs gavel, and holds it to an exit status and a phrase.
func (x example) expect(args string, status int, phrase string) {
	x.Helper()
	command := x.command(args)
	printed, _ := command.CombinedOutput()
	words := strings.Join(strings.Fields(string(printed)), " ")
	if command.ProcessState.ExitCode() != status || !strings.Contains(words, phrase) {
		x.Fatalf("gavel %s: want the status %d and %q, got %v:\n%s", args, status, phrase, command.ProcessState, printed)
	}
}

// expectIf wants a result where the kind has a trait, and otherwise a refusal that names the kind.
func (x example) expectIf(hasTrait bool, args string, status int, phrase string) {
	x.Helper()
	if !hasTrait {
		status, phrase = 2, x.traits.Noun
	}
	x.expect(args, status, phrase)
}

func (x example) author() {
	x.expect("gen p", 0, "")
	x.expect("verify p", 0, "")
	x.expect("list", 0, x.traits.Style)
	x.expect("run p "+right, 0, "AC")
	x.expect("run p "+wrong, 1, "WA")
}

func (x example) search() {
	x.expectIf(x.traits.Searchable, "explain p "+wrong+" --budget 2s", 1, "WA")
	x.expectIf(x.traits.Searchable, "harden p "+wrong+" --mutants 1 --budget 200ms", 0, "")
}

var invitation = regexp.MustCompile(`gavel (worker [^#\n]+)`)

func (x example) grade() {
	x.expect("grade class --problem p --out here", 0, "")
	x.expectScores("here")

	coordinator := x.command("grade class --problem p --out away --no-cache --listen 0")
	log := bufio.NewScanner(testenv.Must(coordinator.StderrPipe()))
	if err := coordinator.Start(); err != nil {
		x.Fatal(err)
	}
	for log.Scan() {
		if found := invitation.FindStringSubmatch(log.Text()); found != nil {
			x.expect(found[1]+" --no-cache", 0, "")
		}
	}
	if err := coordinator.Wait(); err != nil {
		x.Fatal(err)
	}
	x.expectScores("away")
}

func (x example) expectScores(out string) {
	x.Helper()
	var graded struct {
		Results []struct {
			Student string
			Score   float64 `json:"final_score"`
		}
	}
	if err := json.Unmarshal(testenv.Must(fs.ReadFile(os.DirFS(x.dir), out+"/results.json")), &graded); err != nil {
		x.Fatal(err)
	}
	if got := fmt.Sprint(graded.Results); got != "[{right 100} {wrong 0}]" {
		x.Errorf("%s has the scores %s", out, got)
	}
}

func (x example) export() {
	x.expectIf(x.traits.OnStreams, "export p --to icpc --out package", 0, "")
	x.expect("export p --to gradescope --out autograder.zip", 0, "")
	x.expect("export p --to student --out repository", 0, "")
	x.expect("run -C repository p "+right, 0, "AC")
	x.expect("list -C repository", 0, x.traits.Style)
}
