package course

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/program"
	"gavel/internal/kind"
)

const pytest = limits + "suite: {framework: pytest, samples: [test_a]}\n"

func TestMistakesInASuite(t *testing.T) {
	for manifest, want := range map[string]string{
		limits + "suite: pytest":                             ":3: name the framework",
		limits + "suite: {framework: pytets}":                `did you mean "pytest"`,
		limits + "suite: {framework: pytest, files: checks}": `no folder "checks"`,
		limits + "suite: {framework: pytest, files: ..}":     `no folder ".."`,
		limits + "suite: {framework: gotest}":                "holds no Go file",
		limits + "suite: {framework: junit}":                 "some tests are for JUnit 4",
		pytest + "languages: [java]":                         ":4: pytest cannot test Java",
		pytest + "compare: exact":                            ":4: compare does not apply",
		pytest + "tests: [{name: a, stdin: b}]":              "tests does not apply",
		pytest + "libraries: [-lm]":                          "-lm is not a library for",
		limits + "libraries: [scikit-learn]":                 "as it is imported",
		limits + "libraries: [lib/absent.jar]":               "there is no lib/absent.jar",
		limits + "libraries: {python: [numpy]}":              "list them",
	} {
		_, err := load(manifest,
			"problems/p/tests/test_a.py", "def test_a(): pass",
			"problems/p/tests/Old.java", "import org.junit.Test;",
			"problems/p/tests/New.java", "import org.junit.jupiter.api.Test;")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", manifest, err, want)
		}
	}
}

func TestNamesOfUnitTests(t *testing.T) {
	p := testenv.Must(load(pytest, "problems/p/tests/test_a.py", "def test_a(): pass"))
	for _, row := range []struct{ id, name, chosenBy string }{
		{id: "test_s.py::TestPush::test_twice", name: "test_s/TestPush/test_twice", chosenBy: "tests/test_s.py::TestPush"},
		{id: "test_s.py::test_size[1-a b]", name: "test_s/test_size/1-a_b", chosenBy: "test_size"},
		{id: "test_s.py::test_path[../../*]", name: "test_s/test_path/__", chosenBy: "test_p*"},
		{id: "hw.StackTest$Full#push(int)", name: "hw/StackTest/Full/push_int", chosenBy: "StackTest"},
		{id: "Stack.넣기", name: "Stack/넣기", chosenBy: "Stack.넣기"},
	} {
		name := p.Kind.(kind.Lister).CaseNames([]program.Test{{ID: row.id}})[0]
		if name != row.name || !p.Chooses(row.chosenBy, name) || p.Chooses("other", name) {
			t.Errorf("%+v: got %s", row, name)
		}
	}
	alike := p.Kind.(kind.Lister).CaseNames([]program.Test{{ID: "t[a b]"}, {ID: "t[A_b]"}})
	if strings.EqualFold(alike[0], alike[1]) {
		t.Errorf("two tests share the name %s", alike[0])
	}
	if p.CaseFolder().New("sample_mean").Public || !p.CaseFolder().New("test_a/test_b").Public {
		t.Error("only samples may make a test public")
	}
}

func TestWhichFilesOfASuiteArePublic(t *testing.T) {
	p := testenv.Must(load(pytest,
		"problems/p/tests/test_a.py", "import helper\nopen('words.txt')",
		"problems/p/tests/test_b.py", "import oracle\nopen('answers.txt')",
		"problems/p/tests/conftest.py", "",
		"problems/p/tests/deep/conftest.py", "",
		"problems/p/tests/helper.py", "",
		"problems/p/tests/oracle.py", "",
		"problems/p/tests/words.txt", "",
		"problems/p/tests/answers.txt", "",
		"testcases/p/test_a/test_x.in", "test_a.py::test_x\ttests/test_a.py\n",
		"testcases/p/test_b/test_y.in", "test_b.py::test_y\ttests/test_b.py\r\n"))
	got := testenv.Must(p.CaseFolder().SortSuiteFiles())
	want := []string{"tests/conftest.py", "tests/helper.py", "tests/test_a.py", "tests/words.txt"}
	if !slices.Equal(got.Public, want) || got.Withheld != nil {
		t.Errorf("got %+v", got)
	}
}
