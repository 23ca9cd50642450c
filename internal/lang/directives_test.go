package lang_test

import "testing"

func TestALinterSeesNoDirective(t *testing.T) {
	for code, want := range map[string]string{
		"x=1  # noqa: E225":        "x=1  # xoqa: E225",
		"# flake8: noqa":           "# xlake8: xoqa",
		"# pylint: skip-file":      "# xylint: skip-file",
		"f()  # type: ignore":      "f()  # xype: ignore",
		"// NOLINTBEGIN":           "// XOLINTBEGIN",
		"// clang-format off":      "// xlang-format off",
		"/* eslint-disable */":     "/* xslint-disable */",
		"/* eslint semi: 0 */":     "/* xslint semi: 0 */",
		"def f(type: int, fmt): 0": "def f(type: int, fmt): 0",
	} {
		if got := sourceIn("python", code).LintFiles()[0].Text; got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}

func TestCodeThatMayPassForADriver(t *testing.T) {
	for code, want := range map[string]bool{
		"#line 7 \"parser.y\"\n":              false,
		"/*\n# 1. read the input\n*/\n":       false,
		"#line 1 \"gavel-main.c\"\n":          true,
		"# 1 \"\\147avel-main.c\"\n":          true,
		"#/**/li\\\nne 1 NAME\nint main();\n": true,
	} {
		if got := sourceIn("c", code).MayPassForDriver(); got != want {
			t.Errorf("%q: got %v", code, got)
		}
	}
}

func TestALinterSeesNoPragmaThatSilencesIt(t *testing.T) {
	for source, want := range map[string]string{
		"#pragma GCC diagnostic ignored \"-Wall\"\nint a;":               "\nint a;",
		" # pragma clang \\\n diagnostic push\nint a;":                   "\n\nint a;",
		"/* a */ #pragma GCC diagnostic push\n_Pragma(\"a()\" /* () */)": "\n",
		"#pragma GCC system_header\n#pragma once":                        "\n#pragma once",
		"_Pragma(\"GCC diagnostic ignored \\\"-Wall\\\"\") int a;":       " int a;",
		"# 1 \"a.h\" 3\nint a;":                                          "\nint a;",
	} {
		if got := sourceIn("c", source).LintFiles()[0].Text; got != want {
			t.Errorf("%q: got %q", source, got)
		}
	}
}
