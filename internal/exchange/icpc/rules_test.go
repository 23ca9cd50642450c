package icpc

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/testenv"
	"gavel/internal/exchange/transfer"
	"gavel/internal/report/result"
)

func TestTheDefaultValidatorsFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                      "mode: tokens ignore_case: true",
		"case_sensitive space_change_sensitive": "mode: exact",
		"case_sensitive float_tolerance 0.5":    "mode: tokens absolute: 0.5 relative: 0.5",
		"float_relative_tolerance 0.25":         "mode: tokens ignore_case: true relative: 0.25",
		"float_tolerance":                       "the validator flag float_tolerance needs a number",
		"loose":                                 `the default validator has no flag "loose"`,
	} {
		rules, err := defaultValidation(strings.Fields(flags))
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(strings.Fields(string(testenv.Must(transfer.EncodeYAML(rules).ReadAll()))), " ")
		}
		if got != want {
			t.Errorf("%q: got %s", flags, got)
		}
	}
}

func TestADerivedTimeLimit(t *testing.T) {
	const current = "problem_format_version: 2025-09\n"
	for descriptor, want := range map[string]time.Duration{
		"name: a":                      4 * time.Second,
		"limits: {time_multiplier: 1}": time.Second,
		current:                        2 * time.Second,
		current + "limits: {time_resolution: 0.25}":                   1500 * time.Millisecond,
		current + "limits: {time_multipliers: {ac_to_time_limit: 4}}": 3 * time.Second,
	} {
		var p problem
		if err := yaml.Unmarshal([]byte(descriptor), &p); err != nil {
			t.Fatal(err)
		}
		if got := p.deriveTimeLimit(700 * time.Millisecond); got != want {
			t.Errorf("%q: got %v, want %v", descriptor, got, want)
		}
	}
}

func TestTheFolderOfAnExportedSolution(t *testing.T) {
	for _, test := range []struct {
		verdicts        []result.Verdict
		legacy, current string
	}{
		{[]result.Verdict{result.Accepted}, "accepted", "accepted"},
		{[]result.Verdict{result.MemoryLimit, result.RuntimeError}, "run_time_error", "run_time_error"},
		{[]result.Verdict{result.WrongAnswer, result.TimeLimit}, "", "rejected"},
		{[]result.Verdict{result.TimeLimit, result.Accepted}, "", ""},
	} {
		legacy, _ := (&export{legacy: true}).submissionFolder(test.verdicts)
		current, _ := (&export{}).submissionFolder(test.verdicts)
		if legacy != test.legacy || current != test.current {
			t.Errorf("%v: got %q and %q", test.verdicts, legacy, current)
		}
	}
}

func TestExportedNamesKeepToTheFormat(t *testing.T) {
	for _, test := range [][2]string{
		{packageName("Two-Sum 2"), "twosum2"},
		{packageName("합"), "problem"},
		{allowedName("-my file.py"), "_my_file.py"},
		{numbered(1, 100, "big/a b"), "002-big-a-b"},
		{numbered(0, 9, "합"), "1"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
