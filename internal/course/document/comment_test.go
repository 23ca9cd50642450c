package document

import (
	"strings"
	"testing"
)

func TestAScalarThatACommentCuts(t *testing.T) {
	for source, isCut := range map[string]bool{
		"require:\n  - all(a, # != 5)\n  - n > 1\n": true,
		"require: all(a, # != 5)\n":                 true,
		"require:\n  - 'all(a, # != 5)' # why\n":    false,
		"require:\n  - n > 1\n  # why\n":            false,
	} {
		root, err := Parse("problem.yaml", []byte(source), 1000)
		if err != nil {
			t.Fatal(err)
		}
		pairs, _ := root.Pairs()
		items, _ := pairs[0].Value.Items()
		if items[0].IsCutByComment() != isCut {
			t.Errorf("%q: IsCutByComment is %v", source, !isCut)
		} else if isCut && !strings.Contains(items[0].CommentError().Error(), `"all(a, # != 5)"`) {
			t.Errorf("%q: got %v", source, items[0].CommentError())
		}
	}
}

func TestACommentInsideBracketsIsNamed(t *testing.T) {
	_, err := Parse("problem.yaml", []byte("require: [all(a, # != 5)]\n"), 1000)
	if err == nil || !strings.Contains(err.Error(), "for a comment") {
		t.Errorf("got %v", err)
	}
}
