package testreport

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestReadTAP(t *testing.T) {
	for report, want := range map[string]string{
		"TAP version 14\n1..2\nok 1 - adds\r\nnot ok 2 subtracts\n# got 3\nnoise\n": "[{adds 0 } {subtracts 1 # got 3}]",
		"ok\nnot ok\nokay\n    ok 1 - subtest\n":                                    "[{1 0 } {2 1     ok 1 - subtest}]",
		"ok 1 a # SKIP why\nnot ok 2 b # todo\nok 3 c \\# skip\nok 4 # skipped\n":   `[{a 3 } {b 3 } {c \# skip 0 } {4 3 }]`,
		"1 2ok 1 a\n3 not ok 2 b\n":                                                 "[{a 0 } {b 1 }]",
		"echo ok 1 a\nnot ok 1 a\nlook 3\n":                                         "[{a 1 }]",
		"ok 1 a\nnot ok 1 a\nBail out!\nok 2 b\n":                                   "[{a, 1 of 2 0 } {a, 2 of 2 1 }]",
	} {
		if got := fmt.Sprint(ReadTAP([]byte(report))); got != want {
			t.Errorf("%q: got %q", report, got)
		}
	}
}

func TestReadJUnit(t *testing.T) {
	const report = `make: building <a>
<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite><testcase classname="A" name="one"/>
<testcase name="two"><failure message="1 is not 2"/></testcase><testcase name="three"><error>boom</error></testcase>
<testcase name="four"><skipped/></testcase><testcase name="five" status="notrun"/><testcase name="cut">`
	if got := fmt.Sprint(ReadJUnit([]byte(report))); got != "[{A.one 0 } {two 1 1 is not 2} {three 2 boom} {four 3 } {five 3 }]" {
		t.Errorf("got %q", got)
	}
}

func TestAnAddedLineNeverPassesATestThatFailed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`(not )?ok [12]? ?(- )?(adds|x)( # (skip|todo))?\n`)
		before, after := rapid.SliceOfN(line, 0, 3).Draw(t, "before"), rapid.SliceOfN(line, 0, 3).Draw(t, "after")
		var report string
		for _, each := range append(append(before, "not ok 1 - adds\n"), after...) {
			report += each
		}
		for _, r := range ReadTAP([]byte(report)) {
			if r.Name == "adds" && r.Status == Passed {
				t.Fatalf("%q passes it", report)
			}
		}
	})
}
