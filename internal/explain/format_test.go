package explain

import (
	"testing"

	"gavel/internal/report/result"
)

func TestOnlyASamplesSlipOnEveryCaseIsACause(t *testing.T) {
	slip := func(name string, public bool) result.Case {
		return result.Case{Verdict: result.WrongAnswer, Public: public, NearMiss: []string{name}}
	}
	for name, test := range map[string]struct {
		cases []result.Case
		want  int
	}{
		"every case":         {cases: []result.Case{slip("spacing", true), slip("spacing", false)}, want: 1},
		"only secret cases":  {cases: []result.Case{slip("spacing", false)}},
		"one that passes":    {cases: []result.Case{slip("spacing", true), {Verdict: result.Accepted}}},
		"the order of lines": {cases: []result.Case{slip("order", true)}},
	} {
		if got := (&Suspect{cases: test.cases}).slipOnEveryCase(); len(got) != test.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
