package result

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/message"
)

// markedSheet has a word of its own in each place that could leak.
func markedSheet() Sheet {
	failed := func(name string, public bool, verdict Verdict) Case {
		return Case{
			Name: name, Public: public, Verdict: verdict,
			Message: message.New("output_file_missing", name+"-message"), Detail: &Detail{Actual: name + "-output"},
		}
	}
	graded := &Graded{
		Result: Result{
			Verdict: WrongAnswer,
			Message: message.New("verdict_on_case", WrongAnswer.Words(), "first"),
			Detail:  &Detail{Compiler: "staff-program"},
			Groups:  []GroupResult{{Name: "all", Message: message.New("verdict_on_case", WrongAnswer.Words(), "second")}},
			Cases: []Case{
				{Name: "sample", Public: true, Verdict: Accepted},
				failed("broken", true, JudgeError),
				failed("first", false, WrongAnswer),
				failed("second", false, RuntimeError),
				{Name: "unrun", Verdict: Skipped},
			},
		},
		Explanation: &Explanation{
			Verdict: RuntimeError,
			Case:    "first",
			Example: Example{Input: "found-input", Actual: "found-output", Size: 77},
			Crash:   &Crash{Cause: message.Cause{English: "crash-cause"}, Report: "crash-report"},
			Causes: []Cause{
				{Text: message.Text{English: "cause-text"}, Evidence: "cause-evidence"},
				{Text: message.Text{English: "memory-cause"}, Case: "second"},
			},
		},
	}
	return Sheet{Graded: graded, Input: func(name string) string { return name + "-input" }}
}

func TestWhatAStudentMaySee(t *testing.T) {
	always := []string{"sample", "77", "crash-cause", "cause-text"}
	counterexample := []string{"found-input", "found-output", "crash-report", "cause-evidence"}
	firstFailure := []string{"first", "first-input", "first-output", "first-message"}
	rest := []string{"second", "second-input", "second-output", "broken-output", "staff-program", "memory-cause"}
	marks := slices.Concat(always, counterexample, firstFailure, rest, []string{"unrun"})

	tests := []struct {
		name          string
		reveal        Reveal
		secretExample bool
		want          []string
	}{
		{name: "not set", want: always},
		{name: "none", reveal: RevealNone, want: always},
		{name: "counterexample", reveal: RevealCounterexample, want: slices.Concat(always, counterexample)},
		{name: "an example cut from a secret case", reveal: RevealCounterexample, secretExample: true, want: always[:1]},
		{name: "first failure", reveal: RevealFirstFailure, want: slices.Concat(always, counterexample, firstFailure)},
		{name: "all", reveal: RevealAll, want: slices.Concat(always, counterexample, firstFailure, rest)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			sheet := markedSheet()
			sheet.Explanation.Secret = test.secretExample
			before := spell(t, sheet.Graded)
			view := sheet.View(test.reveal)
			shown := spell(t, view.Graded) + spell(t, view.Cases)
			for _, mark := range marks {
				if got, want := strings.Contains(shown, mark), slices.Contains(test.want, mark); got != want {
					t.Errorf("%s is shown: %v, want %v", mark, got, want)
				}
			}
			if spell(t, sheet.Graded) != before {
				t.Error("the view changed the result")
			}
		})
	}
}

func spell(t *testing.T, v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
