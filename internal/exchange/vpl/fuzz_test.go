package vpl

import (
	"path/filepath"
	"strings"
	"testing"

	"gavel/internal/course"
)

// A file is refused, or else its cases lie in order within it, and have names that a course reads as meant.
func FuzzCases(f *testing.F) {
	f.Add("Case = sum\ninput = 1 2\noutput = 3\noutput = /^3\\s*$/i\ngrade reduction = 50%\n")
	f.Add("Input end = END\r\nFail message = no\r\nProgram arguments = 'a b' c\r\ninput = 1\r\nEND\r\nexpected exit code = 1")
	f.Add("case=a\rvariation=B\routput=\"x\"*\rProgram to run = x")
	f.Fuzz(func(t *testing.T, written string) {
		cases, _, _ := parse(written)
		previous, lines := 0, 1+strings.Count(written, "\n")+strings.Count(written, "\r")
		for i, c := range cases {
			if c.line <= previous || c.line > lines {
				t.Fatalf("case %d is on line %d of %d, after line %d", i+1, c.line, lines, previous)
			}
			previous = c.line
			name := c.name(i + 1)
			if c.check() == nil && (filepath.Base(name) != name || course.NewCase(name).Public != (c.failMessage == "")) {
				t.Fatalf("case %d is called %q", i+1, name)
			}
		}
	})
}
