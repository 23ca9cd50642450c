package ruling

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A regrade is one run's view of the same student and problem.
type regrade struct {
	score *result.Points
	// most is 100 if it is not set, and source "a".
	most        result.Points
	source      string
	voided      []string
	adjustments Adjustments
	mayLower    bool
}

func (r regrade) result() result.Graded {
	g := result.Graded{SourceHash: r.source, Voided: r.voided, Result: result.Result{Score: r.score, MaxScore: r.most}}
	if g.MaxScore == 0 {
		g.MaxScore = 100
	}
	if g.SourceHash == "" {
		g.SourceHash = "a"
	}
	return Chain(g, r.adjustments)
}

func spellSteps(g result.Graded) string {
	var steps []string
	for _, step := range g.Steps {
		score := "none"
		if step.Score != nil {
			score = fmt.Sprint(*step.Score)
		}
		steps = append(steps, string(step.Kind)+" "+score)
	}
	return strings.Join(steps, ", ")
}

func TestTheChainAcrossRegradesThatMayNotLower(t *testing.T) {
	late := Adjustments{Penalty: Penalty{Share: 0.25, Remark: message.New("late")}}
	overridden := Adjustments{Override: &Decision{Score: 90, Reason: "appeal"}}
	both := Adjustments{Penalty: late.Penalty, Override: overridden.Override}
	tests := []struct {
		name string
		runs []regrade
		want string
	}{
		{name: "as judged", runs: []regrade{{score: points(60)}}, want: "judged 60"},
		{name: "no score stays none", runs: []regrade{{adjustments: late}}, want: "judged none, penalty none"},
		{
			name: "every step",
			runs: []regrade{{score: points(80)}, {score: points(40), adjustments: both}},
			want: "judged 40, penalty 30, floor 60, override 90",
		},
		{
			name: "the floor lasts",
			runs: []regrade{{score: points(80)}, {score: points(40)}, {score: points(60)}},
			want: "judged 60, floor 80",
		},
		{
			name: "it outlasts a regrade that may lower",
			runs: []regrade{{score: points(80)}, {score: points(40), mayLower: true}, {score: points(40)}},
			want: "judged 40, floor 80",
		},
		{name: "which has none", runs: []regrade{{score: points(80)}, {score: points(40), mayLower: true}}, want: "judged 40"},
		{
			name: "a held score has none, whatever its floor",
			runs: []regrade{{score: points(80)}, {score: points(40), adjustments: Adjustments{IsHeld: true}}},
			want: "judged 40, floor 80, held none",
		},
		{name: "a JE costs nothing", runs: []regrade{{score: points(80)}, {}}, want: "judged none, floor 80"},
		{
			name: "an override is taken back",
			runs: []regrade{{score: points(60)}, {score: points(40), adjustments: overridden}, {score: points(40)}},
			want: "judged 40, floor 60",
		},
		{
			name: "a penalty is added",
			runs: []regrade{{score: points(80)}, {score: points(80), adjustments: late}},
			want: "judged 80, penalty 60",
		},
		{
			name: "a void is taken back",
			runs: []regrade{{score: points(60)}, {score: points(100), voided: []string{"big"}}, {score: points(50)}},
			want: "judged 50, floor 60",
		},
		{
			name: "the points change",
			runs: []regrade{{score: points(80)}, {score: points(5), most: 10}},
			want: "judged 5, floor 8",
		},
		{name: "other work", runs: []regrade{{score: points(80)}, {score: points(20), source: "b"}}, want: "judged 20"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var last result.Graded
			for _, run := range test.runs {
				last = KeepEarlier(run.result(), last, !run.mayLower)
			}
			if got := spellSteps(last); got != test.want || last.FinalScore != last.Steps[len(last.Steps)-1].Score {
				t.Errorf("got %s, and in the end %v", got, last.FinalScore)
			}
		})
	}
}

func TestAScoreThatVersion1KeptStays(t *testing.T) {
	before := result.Graded{
		Result:     result.Result{Score: points(0), MaxScore: 100},
		SourceHash: "a", FinalScore: points(75), Remark: "kept, since a regrade may not lower it",
	}
	now := regrade{score: points(0), adjustments: Adjustments{Penalty: Penalty{Share: 0.25}}}
	if got := spellSteps(KeepEarlier(now.result(), UpgradeResult(before), true)); got != "judged 0, penalty 0, floor 75" {
		t.Errorf("got %s", got)
	}
}

func TestTheLastOverrideCounts(t *testing.T) {
	overrides := Decisions{
		{Student: "101", Problem: "add", Score: 10},
		{Student: "101", Problem: "add", Score: 55},
		{Student: "101", Problem: "mul", Score: 1},
	}
	if override, _ := overrides.For("101", "add"); override.Score != 55 {
		t.Errorf("got %+v", override)
	}
}

func TestAnOverrideAboveThePointsMustBeABonus(t *testing.T) {
	isRefused := map[Decision]bool{{Score: 60}: false, {Score: 600}: true, {Score: 65, Bonus: true}: false}
	for override, refused := range isRefused {
		if err := CheckOverride(override, 60); (err != nil) != refused {
			t.Errorf("%+v: got %v", override, err)
		}
	}
}
