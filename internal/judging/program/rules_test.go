package program

import (
	"context"
	"errors"
	"maps"
	"strings"
	"syscall"
	"testing"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/judging/sandbox"
)

func TestOnlyALastingRejectionIsCached(t *testing.T) {
	for rejection, want := range map[CompileError]bool{
		{Message: message.New(doesNotCompile), Output: "main.c:1: error: expected ';'"}:    true,
		{Message: message.New(doesNotCompile), Output: "gmp.h: No such file or directory"}: false,
		{Message: message.New(doesNotCompile), Output: "ld: cannot find -lgmp"}:            false,
		{Message: overBuildLimit(sandbox.OverMemory, BuildLimits{Memory: 1 << 20})}:        false,
	} {
		if got := rejection.Cacheable(); got != want {
			t.Errorf("%+v: got %v", rejection, got)
		}
	}
}

func TestOversizedDataIsToldFromQuotedSource(t *testing.T) {
	failed := sandbox.Usage{ExitCode: 1}
	for _, test := range []struct {
		usage        sandbox.Usage
		output, want string
	}{
		{failed, "main.o: relocation truncated to fit: R_X86_64_PC32", "2 GiB"},
		{failed, "as: File too large", "compile_output"},
		{sandbox.Usage{Signal: syscall.SIGXFSZ}, "", "compile_output"},
		{failed, `  3 | puts("File too large")`, ""},
		{sandbox.Usage{}, "as: File too large", ""},
	} {
		got := oversizedData(test.usage, test.output, BuildLimits{}).English
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%q: got %q, want %q", test.output, got, test.want)
		}
	}
}

func TestAPassNeedsItsStartAndItsToken(t *testing.T) {
	start, pass := record{kind: "start"}, record{kind: "pass", text: "token 7"}
	for name, test := range map[string]struct {
		records []record
		want    TestReport
	}{
		"a pass":                 {[]record{start, pass}, TestReport{Ending: Passed, Time: 7 * time.Millisecond}},
		"no start":               {[]record{pass}, TestReport{}},
		"another token":          {[]record{start, {kind: "pass", text: "guess 7"}}, TestReport{Ending: Started}},
		"a pass after a failure": {[]record{start, {kind: "fail", text: "a"}, start, pass}, TestReport{Ending: Failed, Text: "a"}},
		"a skip after an error":  {[]record{start, {kind: "error", text: "a"}, {kind: "skip"}}, TestReport{Ending: Raised, Text: "a"}},
		"two failures":           {[]record{{kind: "fail", text: "a"}, {kind: "error", text: "b"}}, TestReport{Ending: Failed, Text: "a\nb"}},
	} {
		var got TestReport
		for _, r := range test.records {
			got.add(r, "token")
		}
		if got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestWhoStaysOnTheFastPath(t *testing.T) {
	for record, want := range map[warmRecord]bool{
		{runs: 1}:                  true,
		{runs: 5, losses: 2}:       true,
		{runs: 5, losses: 3}:       false,
		{runs: 100, losses: 12}:    true,
		{runs: 100, losses: 13}:    false,
		{runs: 100, differs: true}: false,
	} {
		if got := record.isTrusted(); got != want {
			t.Errorf("%+v: got %v", record, got)
		}
	}
}

func TestOnlyOpenStandardPackagesAreImportable(t *testing.T) {
	for pkg, want := range map[string]bool{
		"fmt": true, "math/rand/v2": true,
		"unsafe": false, "internal/cpu": false, "cmd/go": false, "../fmt": false, "-toolexec": false, "example.com/x": false,
	} {
		if got := isImportable(pkg); got != want {
			t.Errorf("%s: got %v", pkg, got)
		}
	}
}

func TestEveryPackageButUnsafeNeedsAnArchive(t *testing.T) {
	got, err := parseExports("unsafe=\n\nfmt=/cache/fmt.a\n")
	if err != nil || !maps.Equal(got, map[string]string{"fmt": "/cache/fmt.a"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := parseExports("fmt=\n"); err == nil {
		t.Error("a package that was not built was taken")
	}
}

func TestAMemoForgetsOnlyAnInterruption(t *testing.T) {
	for first, want := range map[error]int{nil: 1, errors.New("no compiler"): 1, context.Canceled: 2} {
		var memo Memo[int]
		_, _ = memo.Get("key", func() (int, error) { return 1, first })
		if got, _ := memo.Get("key", func() (int, error) { return 2, nil }); got != want {
			t.Errorf("after %v: got %d, want %d", first, got, want)
		}
	}
}
