package icpc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
)

func TestAStatementBringsItsPictures(t *testing.T) {
	pkg := fstest.MapFS{
		"statement/problem.en.tex": {Data: []byte(`\includegraphics{a}\input{more}\includegraphics{../../c}`)},
		"statement/more.tex":       {Data: []byte(`\includegraphics{img/b.pdf}`)},
		"statement/a.jpg":          {},
		"statement/a.pdf":          {},
		"statement/img/b.pdf":      {},
	}
	c := testenv.Must(course.Open(fstest.MapFS{course.SettingsFile: {}}, "c"))
	tools := t.TempDir()
	t.Setenv("PATH", tools)
	for _, want := range []string{"img/b.pdf", "img/b.pdf.png"} {
		d := reader{transfer.NewDraft(c, "p", pkg)}
		if err := d.readStatement(nil); err != nil {
			t.Fatal(err)
		}
		got := string(testenv.Must(d.Files["problems/p/statement.md"].ReadAll()))
		if !strings.HasPrefix(got, "![](a.jpg)![]("+want+")`") || d.Files["problems/p/"+want] == nil {
			t.Errorf("want %s in %s", want, got)
		}
		if notes := strings.Join(d.Notes, "\n"); strings.Contains(notes, "pdftoppm") != transfer.IsPDF(want) {
			t.Errorf("with %s, the notes are %s", want, notes)
		}
		if err := os.WriteFile(filepath.Join(tools, "pdftoppm"), []byte("#!/bin/sh\necho PNG\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}
