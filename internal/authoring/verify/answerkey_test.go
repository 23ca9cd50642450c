package verify

import (
	"strings"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/judging/compare"
)

// keyOf takes the outputs of samples and of secret cases, each between bars.
func keyOf(t *testing.T, rules compare.Rules, samples, secrets string) *answerKey {
	t.Helper()
	key := &answerKey{rules: rules}
	add := func(outputs string, isSample bool) {
		for output := range strings.SplitSeq(outputs, "|") {
			if err := key.add(expectation{output: content.Bytes([]byte(output)), isSample: isSample}); err != nil {
				t.Fatal(err)
			}
		}
	}
	add(samples, true)
	add(secrets, false)
	return key
}

func TestWhatConstantAndEmptyOutputsPass(t *testing.T) {
	long := strings.Repeat("12345 ", shortAnswer)
	for _, row := range []struct {
		name            string
		rules           compare.Rules
		secrets         string
		constant, empty int
	}{
		{"tokens", compare.Rules{}, "1 2|1\n2\n|2 1|\n", 2, 1},
		{"exact", compare.Rules{Mode: compare.Exact}, "1 2|1\n2\n|\n", 1, 0},
		{"unordered", compare.Rules{Mode: compare.Unordered}, "1\n2|2\n1|1 2", 2, 0},
		{"any case", compare.Rules{IgnoreCase: true}, "yes|YES|Yes|no", 3, 0},
		{"a tolerance", compare.Rules{Numbers: true, Absolute: 0.1}, "0.92|1|1.08|2", 3, 0},
		{"long outputs", compare.Rules{}, long + "|" + long + "\n|" + long + "6", 2, 0},
	} {
		key := keyOf(t, row.rules, "sample", row.secrets)
		constant, err := key.bestConstant(t.Context())
		if err != nil || constant.Cases != row.constant {
			t.Errorf("%s: a constant output passes %+v, %v", row.name, constant, err)
		}
		empty, err := key.passedByNothing()
		if err != nil || empty.Cases != row.empty {
			t.Errorf("%s: an empty output passes %+v, %v", row.name, empty, err)
		}
	}
}

func TestMissingAnswersNeedEvidence(t *testing.T) {
	for _, row := range []struct{ samples, secrets, want string }{
		{"-1|4", "3|5", "-1"},
		{"-1", "3|-1", ""},
		{"-1", "3|-7", ""},
		{"Case 1: IMPOSSIBLE", "Case 1: 5", "IMPOSSIBLE"},
		{"No", "No|No\nNo", "Yes"},
		{"YES", "NO", "YES"},
		{"YES", "NO|YES", ""},
		{"4", "IMPOSSIBLE|7", ""},
		{"olleh", "a|b|c|d|e|f|g|h|i", ""},
		{"olleh", "a|b|c", ""},
	} {
		got := keyOf(t, compare.Rules{}, row.samples, row.secrets).missingAnswers()
		if strings.Join(got, " ") != row.want {
			t.Errorf("with samples %q and secrets %q: got %q, want %q", row.samples, row.secrets, got, row.want)
		}
	}
}
