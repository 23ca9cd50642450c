package notebook_test

import (
	"strings"
	"testing"

	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
	"gavel/internal/lang/notebook"
)

func TestOnlyWhatMattersNeedsIPython(t *testing.T) {
	blank := lang.BuiltIn().ForFile(".py").Bare
	for _, c := range []struct{ cell, python, ipython string }{
		{cell: "!echo don't\n%load x", python: "# !echo don't\n# %load x\n"},
		{cell: "%time f('a')", python: "f('a')\n"},
		{cell: "x = (5\n% 2)", python: "x = (5\n% 2)\n"},
		{cell: "s = '''\n!a\nb = !c\n'''", python: "s = '''\n!a\nb = !c\n'''\n"},
		{cell: "run = 3", python: "run = 3\n"},
		{cell: "  # note\nx = 1", python: "  # note\nx = 1\n"},
		{cell: "%%bash\nls"},
		{cell: "!ls\nif a:\n  %cd b", python: "# !ls\nif a:\n  pass  # %cd b\n", ipython: "# !ls\nif a:\n  %cd b"},
		{cell: "%%writefile a.py\n!", ipython: "%%writefile a.py\n!"},
		{cell: "a = !ls", python: "a = !ls\n", ipython: "a = !ls"},
		{cell: "\n  x = 1", python: "\n  x = 1\n", ipython: "\n  x = 1"},
		{cell: "pip install x", python: "pip install x\n", ipython: "pip install x"},
	} {
		cell := notebook.Cell{Type: "code", Source: notebook.Text(c.cell)}
		if python, ipython := cell.Python(blank), cell.ForIPython(blank); python != c.python || ipython != c.ipython {
			t.Errorf("%q: got %q and %q", c.cell, python, ipython)
		}
	}
}

func TestWhatCouldRunIsNotKept(t *testing.T) {
	book, err := notebook.Read([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["a\r\n", "b"], "outputs": [{"data":
		{"text/html": "<script>", "image/svg+xml": "<script>", "application/json": {"a": 1}, "image/png": "AA\n\"><AA"}}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	cell := book.Cells[0]
	if picture := cell.Outputs[0].Shown.Picture(); cell.Source != "a\nb" || picture != "data:image/png;base64,AAAA" {
		t.Errorf("got %q and %q", cell.Source, picture)
	}
	if kept := string(book.JSON()); strings.Contains(kept, "script") {
		t.Error(kept)
	}
}
