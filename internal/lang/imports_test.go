package lang

import (
	"slices"
	"testing"
)

func TestPythonsImportsAreListed(t *testing.T) {
	const code = "import os.path, sys as s\nfrom . import own\nfrom a.b import (\n  c)\ndef f():\n  import late\nx = 1; import last"
	if got, want := importedModules(code), []string{"os", "sys", "a", "late", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := sourceIn("python", code).pythonImports(), []string{"os", "sys"}; !slices.Equal(got, want) {
		t.Errorf("at the start: got %v, want %v", got, want)
	}
}
