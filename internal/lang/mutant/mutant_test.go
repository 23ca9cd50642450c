package mutant

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

func TestChanges(t *testing.T) {
	for _, test := range []struct {
		language, source string
		want, never      []string
	}{
		{
			language: "cpp",
			source: "#include <vector>\nvector<int> a; // x < y, 한글\n" +
				"if (i < n - 1 && f(a, b) || z) return;\nputs(\"a < b\");\nlong long s = 0;\n",
			want: []string{
				"if (i <= n - 1 &&", "if (i < n &&", "if (f(a, b) || z)", "if (i < n - 1 || z)",
				"f(a, b)) return", "\n;\nlong long", "\nint s = 0", "s = 1",
			},
			never: []string{"vector<=", "int>= ", "x <= y", "a <= b", "<vector>=", "b\");\n;"},
		},
		{
			language: "cpp",
			source:   "x = std::min(f(a, b), cap) * abs(d - 1) + v.max(c);\n",
			want:     []string{"x = (f(a, b)) * abs", "x = (cap) * abs", "* (d - 1) +"},
			never:    []string{"std::(", "v.(c)"},
		},
		{
			language: "python",
			source:   "\"\"\"1 < 2\"\"\"\nwhile k and s[i] != '<':  # a < b\n    k = b[k - 1]\n",
			want:     []string{"while s[i] != '<':", "while k:", "k or s", "s[i] == '<'", "    pass\n", "b[k]"},
			never:    []string{"1 <= 2", "'<='", "a <= b"},
		},
	} {
		source := lang.Source{
			Language: testenv.Must(lang.BuiltIn().Lookup(test.language)),
			Files:    []lang.File{{Name: "a", Text: test.source}},
		}
		var mutants []string
		for _, change := range Changes(source) {
			mutants = append(mutants, change.Apply(source).Files[0].Text)
		}
		for _, part := range slices.Concat(test.want, test.never) {
			made := slices.ContainsFunc(mutants, func(m string) bool { return strings.Contains(m, part) })
			if made != slices.Contains(test.want, part) {
				t.Errorf("%s: a mutant with %q: %v", test.language, part, made)
			}
		}
		if source.Files[0].Text != test.source || slices.Contains(mutants, test.source) {
			t.Errorf("%s: the source changed, or a mutant did not", test.language)
		}
	}
}
