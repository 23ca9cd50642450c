package python

import (
	"slices"
	"testing"

	"gavel/internal/lang"
)

func TestImportsAreListed(t *testing.T) {
	lang.Register(Family)
	const code = "import os.path, sys as s\nfrom . import own\nfrom a.b import (\n  c)\ndef f():\n  import late\n" +
		"x = 1; import last\n'''\nimport quoted\n'''\n# import remark\nyield from g"
	l := &lang.Language{Dialect: "python"}
	if got, want := importedModules(l.Read(code)), []string{"os", "sys", "a", "late", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	source := lang.Source{Language: l, Files: []lang.File{{Name: "a.py", Text: code}}}
	if got, want := importedAtStart(source), []string{"os", "sys"}; !slices.Equal(got, want) {
		t.Errorf("at the start: got %v, want %v", got, want)
	}
}
