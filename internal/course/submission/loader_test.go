package submission

import (
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/unit"
	"gavel/internal/lang"
)

func TestAFolderBecomesOneProgram(t *testing.T) {
	type files = map[string]string
	const notebook = `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "print(1)"}]}`
	loader := Loader{Known: lang.BuiltIn(), Allowed: lang.BuiltIn(), MaxFiles: 9, MaxSize: unit.KiB}
	for want, given := range map[string]files{
		"c a.c a.h gen.py": {"a.c": "int main() {}", "a.h": "int a;", "gen.py": "x = 1", "build/b.c": "int b;"},
		"javascript a.js z.csv b.csv": {
			"a.js": "read('z.csv') // a.csv", "z.csv": strings.Repeat("1", 600), "a.csv": strings.Repeat("2", 600), "b.csv": "3",
		},
		"not UTF-8":         {"a.c": "int main() {} // Gr\xf6\xdfe"},
		"python a.py":       {"a.py": "print(1)", "a.ipynb": notebook},
		"python a.ipynb":    {"a.ipynb": notebook},
		"go a.go":           {"a.go": "package main", "go.mod": "module m"},
		"go a.go go.mod":    {"a.go": "package main\nimport \"m/x\"", "go.mod": "module m"},
		"holds both":        {"a.c": "int main() {}", "b.rs": "fn main() {}"},
		"is a PDF document": {"a.c": "%PDF-1.4"},
		"larger than":       {"a.c": strings.Repeat("x", 2000)},
	} {
		fsys := fstest.MapFS{}
		for name, text := range given {
			fsys["work/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
		source, err := loader.Load(fsys, "work")
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", want, err)
			}
			continue
		}
		got := string(source.Language.ID)
		for _, file := range source.WithoutWholeNotebooks().Files {
			got += " " + file.Name
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
