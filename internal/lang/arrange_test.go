package lang_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

func TestTheStartAndTheSourcesAreChosen(t *testing.T) {
	type files = map[string]string
	const main = "int main() {}"
	for _, test := range []struct {
		language string
		files    files
		// want is the main file, the class, and then the files to compile.
		want string
	}{
		{"c", files{"-x.c": main}, "src/main.c  src/main.c"},
		{"c", files{"a.c": main, "b.c": "// main()\n"}, "src/a.c  src/a.c src/b.c"},
		{"c", files{"main.c": main, "old.c": main}, "src/main.c  src/main.c"},
		{"cpp", files{"a.cpp": "#include \"b.cpp\"\n" + main, "b.cpp": "int b;"}, "src/a.cpp  src/a.cpp"},
		{"go", files{"a.go": "func main() {}", "x/b.go": "package x"}, "src/a.go  src/a.go"},
		{"java", files{"a.java": "package p; public class B { void main() {} }"}, "src/0/B.java p.B src/0/B.java"},
		{"kotlin", files{"a.kt": "fun main() {}"}, "src/Main.kt MainKt src/Main.kt"},
		{"python", files{"a.py": "import b", "b.py": "x = 1"}, "src/a.py  src/a.py src/b.py"},
	} {
		source := sourceIn(test.language, "")
		source.Files = nil
		for _, name := range slices.Sorted(maps.Keys(test.files)) {
			source.Files = append(source.Files, lang.File{Name: name, Text: test.files[name]})
		}
		u, err := lang.Arrange(source, nil)
		if err != nil {
			t.Fatalf("%v: %v", test.files, err)
		}
		got := strings.Join(append([]string{u.Layout.Entry, u.Layout.Class}, u.Layout.Sources...), " ")
		if got != test.want {
			t.Errorf("%v: got %q, want %q", test.files, got, test.want)
		}
	}
}

func TestLanguagesAndFrameworksHaveOtherNames(t *testing.T) {
	for name, want := range map[string]lang.ID{"C++": "cpp", "pypy3": "pypy", "golang": "go", "node": "javascript"} {
		if got, err := lang.BuiltIn().Lookup(name); err != nil || got.ID != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{"unittest": "pytest", "JUnit 4": "junit", "gtest": "googletest"} {
		if got, err := lang.FrameworksNamed(name); err != nil || got[0].ID != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}
