package course

import (
	"slices"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/kind"
)

func TestWhatAHelperIsBuiltWith(t *testing.T) {
	for name, c := range map[string]struct {
		helper kind.Helper
		// files has names below the problem's folder, each with its text after it.
		files []string
		want  []string
	}{
		"data that a string names": {
			helper: kind.Helper{Program: "check.py"},
			files:  []string{"check.py", `open('./words.txt'); open("data/a")`, "words.txt", "w", "data/a", "a"},
			want:   []string{"check.py", "data/a", "words.txt"},
		},
		"data that an argument names": {
			helper: kind.Helper{Program: "check.py", Args: []string{"./more-words.txt"}},
			files:  []string{"check.py", "pass", "more-words.txt", "m", "words.txt", "w"},
			want:   []string{"check.py", "more-words.txt"},
		},
		"no file that a sentence speaks of": {
			helper: kind.Helper{Program: "check.py"},
			files:  []string{"check.py", `"""The proof is in editorial.md."""; print("wrong answer")`, "editorial.md", "e", "ans", "a"},
			want:   []string{"check.py"},
		},
		"no generator in place of a standard module": {
			helper: kind.Helper{Program: "tree.py"},
			files:  []string{"tree.py", "import random, params\n", "random.py", "print(4)", "params.py", "N = 1"},
			want:   []string{"params.py", "tree.py"},
		},
		"no module that a comment speaks of": {
			helper: kind.Helper{Program: "check.py"},
			files:  []string{"check.py", "pass\n# To debug: import answers\n", "answers.py", "A = 1"},
			want:   []string{"check.py"},
		},
		"a folder's data under its own name": {
			helper: kind.Helper{Program: "gen"},
			files: []string{
				"gen/main.c", "#include \"../params.h\"\nint main() { fopen(\"words.txt\", \"r\"); }",
				"gen/words.txt", "w",
				"params.h", "#define N 1",
			},
			want: []string{"gen/main.c", "params.h", "words.txt"},
		},
	} {
		for i := 0; i < len(c.files); i += 2 {
			c.files[i] = "problems/p/" + c.files[i]
		}
		p := testenv.Must(load(limits, c.files...))
		var got []string
		for _, file := range testenv.Must(p.Programs().LoadHelper(c.helper)).Files {
			got = append(got, file.Name)
		}
		slices.Sort(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
