package lang_test

import (
	"strings"
	"testing"

	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
	"gavel/internal/lang/notebook"
)

func sourceUnder(f *lang.Framework, test string, files ...lang.File) lang.Source {
	l := lang.BuiltIn().ForFile(files[0].Name)
	tests := []lang.File{{Name: "tests/a_test" + l.Extensions[0], Text: test, Supplied: true}}
	return lang.Source{Language: l, Files: files, Suite: &lang.Suite{Framework: f, Folder: "tests", Files: tests}}
}

func frameworkNamed(name string) *lang.Framework {
	versions, _ := lang.FrameworksNamed(name)
	return versions[0]
}

func arrangedSuite(t *testing.T, s lang.Source) *lang.Unit {
	t.Helper()
	u, err := lang.Arrange(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestGoThatSwitchesTestsOffIsSeen(t *testing.T) {
	for code, want := range map[string]bool{
		`func init() { flag.Set("test.skip", "/.") }`: true,
		"func len([]int) int { return 2 }":            true,
		"func cap(s string) string { return s }":      false,
		"func (l List) len() int { return 2 }":        false,
		`func init() { flag.Set("size", "1") }`:       false,
		"var s = `\nfunc len()`":                      false,
	} {
		s := sourceUnder(frameworkNamed("gotest"), "var n = len(Two())", lang.File{Name: "a.go", Text: "package a\n" + code})
		if got := s.Tampering(); (got != "") != want {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

func TestJestBatchesOnlyCodeThatStaysInItsContext(t *testing.T) {
	for code, want := range map[string]bool{
		`const { a } = require("./a"), b = require( '../b' );`: true,
		`import { test } from "@jest/globals";`:                true,
		`// require("fs")`:                                     true,
		`Array.from("abc")`:                                    true,
		`if (require.main === module) console.log(1);`:         true,
		`const fs = require("fs");`:                            false,
		`import { readFile } from 'node:fs/promises';`:         false,
		"await import(`os`);":                                  false,
		`jest.requireActual("readline")`:                       false,
		`require(name)`:                                        false,
		`process.stdin.on("data", take);`:                      false,
		`setTimeout(late, 9).unref();`:                         false,
		`AbortSignal.timeout(9).onabort = late;`:               false,
	} {
		inSubmission := sourceUnder(frameworkNamed("jest"), "", lang.File{Name: "a.js", Text: code})
		inSuite := sourceUnder(frameworkNamed("jest"), code, lang.File{Name: "a.js"})
		if inSubmission.MayBatch() != want || inSuite.MayBatch() != want {
			t.Errorf("%s: got %v in a submission, and %v in a suite", code, inSubmission.MayBatch(), inSuite.MayBatch())
		}
	}
}

func TestAStudentsSettingsForARunnerAreLeftOut(t *testing.T) {
	s := sourceUnder(lang.OwnRunner("pytest", lang.JUnitXML, ""), "import calc",
		lang.File{Name: "calc.py", Text: "a = 1"}, lang.File{Name: "pytest.ini", IsData: true},
		lang.File{Name: "pyproject.toml", IsData: true, IsUnnamed: true}, lang.File{Name: "words.txt", IsData: true})
	working := arrangedSuite(t, s).Working
	for name, want := range map[string]bool{"pytest.ini": false, "pyproject.toml": false, "words.txt": true} {
		if _, got := working[name]; got != want {
			t.Errorf("%s is there: %v", name, got)
		}
	}
}

func TestNDEBUGEndsWithAStudentsFile(t *testing.T) {
	s := sourceUnder(frameworkNamed("googletest"), `#include "calc.hpp"`,
		lang.File{Name: "calc.cpp", Text: "int a;"}, lang.File{Name: "calc.hpp", Text: "#define NDEBUG"})
	if got := arrangedSuite(t, s).Files["src/calc.hpp"]; !strings.Contains(got, "#undef NDEBUG\n#include <assert.h>") {
		t.Error(got)
	}
}

func TestANotebookCanWriteTheTestedModule(t *testing.T) {
	code, whole := lang.NotebookFiles("a.ipynb", &notebook.Notebook{Format: 4, Cells: []notebook.Cell{
		{Type: "code", Source: "%%writefile calc.py\nold = 1"},
		{Type: "code", Source: "%%writefile ./calc.py\na = 1", Outputs: []notebook.Output{{Printed: "Overwriting"}}},
		{Type: "code", Source: "%%writefile -a calc.py\nb = 2"},
		{Type: "code", Source: "%%writefile ../calc.py\nc = 3"},
	}})
	s := sourceUnder(frameworkNamed("pytest"), "import calc", code, whole).WithoutNotebookOutputs()
	if !code.HasText() || strings.Contains(string(s.WholeNotebook(code)), "Overwriting") {
		t.Errorf("got %q and %s", code.Text, s.WholeNotebook(code))
	}
	if u := arrangedSuite(t, s); u.Files[u.Layout.Entry] != "a = 1\nb = 2\n" {
		t.Error(u.Files[u.Layout.Entry])
	}
}
