package program

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// Rust's test programs have no place for a driver. So what they print is read, and a last test of gavel's own has the token.

const libtestReporter = "zzzz_gavel_report"

var (
	libtestResult = regexp.MustCompile(`(?m)^test (\S+)(?: - should panic)? \.\.\. (ignored)?`)
	libtestReport = regexp.MustCompile(`(?s)\n---- \S+ stdout ----\n(.*?)\n+(?:note: run with .RUST_BACKTRACE[^\n]*\n+)?failures:\n`)
)

// readLibtest gives the records of a run. reported are those of gavel's own test.
func readLibtest(suite *lang.Suite, printed string, outcome *Outcome, request string, reported []record) []record {
	const someFailed = 101
	hasFailed := outcome.ExitCode == someFailed && strings.Contains(printed, "\ntest result: FAILED")
	if hasFailed {
		outcome.ExitCode = 0
	}
	if request == "" {
		return listLibtest(suite, printed)
	}
	id := strings.Split(request, "\t")[1]
	started := record{kind: string(Started), test: id}
	result := libtestResult.FindStringSubmatch(printed)
	switch {
	case strings.Contains(printed, lang.Uncompiled):
		outcome.Stdout = lang.Uncompiled
		return nil
	case result == nil || strings.TrimPrefix(result[1], "r#") != strings.TrimPrefix(id, "r#"):
		return nil
	case result[2] != "":
		return []record{{kind: string(Skipped), test: id}}
	case !hasFailed:
		return append([]record{started}, reported...)
	}
	text := append(libtestReport.FindStringSubmatch(printed), "", "")[1]
	ending := Raised
	if strings.Contains(text, "assertion") || strings.Contains(text, "did not panic") || panicsInSuite(suite, text) {
		ending = Failed
	}
	return []record{started, {kind: string(ending), test: id, text: text}}
}

// panicsInSuite reports a panic in the tests' own code, such as that of an assert! with a message.
func panicsInSuite(suite *lang.Suite, report string) bool {
	return slices.ContainsFunc(suite.Files, func(f lang.File) bool { return strings.Contains(report, f.Name+":") })
}

func listLibtest(suite *lang.Suite, printed string) (records []record) {
	for _, result := range libtestResult.FindAllStringSubmatch(printed, -1) {
		module, _, _ := strings.Cut(strings.TrimPrefix(result[1], "r#"), "::")
		if i := slices.IndexFunc(suite.Files, func(f lang.File) bool { return !f.IsData && lang.TestModule(f.Name) == module }); i >= 0 {
			kind := cmp.Or(map[string]Ending{"ignored": Skipped}[result[2]], Passed)
			records = append(records, record{kind: string(kind), test: result[1], text: suite.Files[i].Name})
		}
	}
	return records
}
