package course

import (
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course/casedata"
)

func TestOnlyTopLevelKeysAreSettings(t *testing.T) {
	for saved, want := range map[string]bool{
		"args: [a]": true, "'Compare': exact": true, `{"links": {b: a}}`: true, "args: [a": true, "args:[a]": true,
		"hint: 'check: the sign'": false, "# args: [a]": false, "grader: {args: [a]}": false, "- a": false, "": false,
		"- a link": false,
	} {
		if got := hasSettings([]byte(saved)); got != want {
			t.Errorf("%q: got %v", saved, got)
		}
	}
}

func TestAMisspeltSettingIsRefused(t *testing.T) {
	for key, want := range map[string]string{
		"agrs": "args", "arguments": "args", "copmare": "compare", "chek": "check", "Checks": "check", "link": "links",
		"lines": "", "arcs": "", "hint": "", "description": "", "tags": "", "full_feedback": "", "output_validator_args": "",
	} {
		err := readSettings("1.yaml", []byte("about: it\n"+key+": x"), new(casedata.Input))
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), "1.yaml:2: the key is "+want) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestAFunctionsCaseHasNoRulesOfItsOwn(t *testing.T) {
	const function = limits + "function: int twice(int n)\ninput: [{n: {int: 1..9}}]\n"
	for _, key := range []string{"check: [exit]", "compare: exact", "links: {b: a}"} {
		_, err := load(function + "tests: [{name: a, count: 2, " + key + "}]")
		if name, _, _ := strings.Cut(key, ":"); err == nil || !strings.Contains(err.Error(), "cannot have its own "+name) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestLinksAreShown(t *testing.T) {
	in := casedata.Input{Files: []casedata.File{{Name: "a"}}, Links: map[string]string{"b": "a"}}
	if got := testenv.Must(casedata.DescribeInput(in.Source(), 100)); !strings.Contains(got, "Link b: another name for a") {
		t.Errorf("got %q", got)
	}
}

func TestWithoutALedgerEveryDefaultCaseIsWanted(t *testing.T) {
	folder := testenv.Must(load(limits + "input: [{n: {int: 1..9}}]")).CaseFolder()
	if unmade := folder.Unmade([]Case{NewCase("smallest")}); len(unmade) == 0 || unmade[0].Name != "tiny-1" {
		t.Errorf("got %v", unmade)
	}
}
