package intake

import (
	"slices"
	"testing"

	"gavel/internal/course/value"
)

func TestAClassNamesItsProblemWhereNothingElseDoes(t *testing.T) {
	withClass := func(id, class string) Problem {
		return Problem{ID: id, Function: &value.Signature{Name: class, Methods: []*value.Signature{{Name: "size"}}}}
	}
	names := newProblemNames([]Problem{withClass("uf", "UnionFind"), withClass("heap", "Solution")}, nil)
	for name, want := range map[string][]string{
		"UnionFind.java":      {"uf"},
		"src/union_find.py":   {"uf"},
		"heap/UnionFind.java": {"heap"},
		"Solution.java":       nil,
	} {
		if got := names.in(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
