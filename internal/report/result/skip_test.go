package result

import (
	"slices"
	"strconv"
	"testing"
)

func TestSkipper(t *testing.T) {
	// Each case is named by its place. Case 5 is a sample.
	scoring := Scoring{Groups: []Group{
		{Name: "a", Cases: []string{"0", "1"}, Each: true},
		{Name: "b", Cases: []string{"2", "4", "5"}, Depends: []string{"a"}},
		{Name: "c", Cases: []string{"3", "4"}},
	}}
	wrong := Case{Verdict: WrongAnswer}
	tests := []struct {
		name     string
		rule     Skip
		verdicts map[int]Case
		skipped  []int
	}{
		{name: "no rule", rule: SkipNone, verdicts: map[int]Case{0: wrong}},
		{
			name: "a compile error ends any judging", rule: SkipNone,
			verdicts: map[int]Case{3: {Verdict: CompileError}}, skipped: []int{4, 5},
		},
		{
			name: "after the first rejection", rule: SkipAfterRejection,
			verdicts: map[int]Case{2: wrong, 4: wrong}, skipped: []int{3, 4, 5},
		},
		{
			name: "after the first that takes too long", rule: SkipAfterCostly,
			verdicts: map[int]Case{0: wrong, 3: {Verdict: TimeLimit}}, skipped: []int{4, 5},
		},
		{name: "a JE rejects nothing", rule: SkipAfterRejection, verdicts: map[int]Case{0: {Verdict: JudgeError}}},
		{name: "a dependent group is lost", rule: SkipDecided, verdicts: map[int]Case{0: wrong}, skipped: []int{2}},
		{
			name: "a case in two groups needs both to be lost", rule: SkipDecided,
			verdicts: map[int]Case{0: wrong, 3: wrong}, skipped: []int{2, 4},
		},
		{name: "a later case skips no earlier one", rule: SkipDecided, verdicts: map[int]Case{4: wrong}},
		{
			name: "part credit keeps a group in play", rule: SkipDecided,
			verdicts: map[int]Case{2: wrong, 3: {Verdict: WrongAnswer, Credit: 0.5}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			skipper := NewSkipper(test.rule, scoring)
			// A map's order is random, as is the order in which runs end.
			for place, c := range test.verdicts {
				c.Name = strconv.Itoa(place)
				skipper.Record(place, c)
			}
			var skipped []int
			for place := range 6 {
				if skipper.Skips(place, Case{Name: strconv.Itoa(place), Public: place == 5}) {
					skipped = append(skipped, place)
				}
			}
			if !slices.Equal(skipped, test.skipped) {
				t.Errorf("skipped %v, want %v", skipped, test.skipped)
			}
		})
	}
}
