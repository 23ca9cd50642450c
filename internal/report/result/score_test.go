package result

import (
	"fmt"
	"strings"
	"testing"
)

func TestSettle(t *testing.T) {
	all := Scoring{Groups: []Group{{Points: 100, Cases: []string{"0", "1", "2"}}}}
	each := Scoring{Groups: []Group{{Points: 100, Cases: []string{"0", "1", "2"}, Each: true}}}
	groups := Scoring{Shown: true, Groups: []Group{
		{Name: "a", Points: 30, Cases: []string{"0"}}, {Name: "b", Points: 50, Cases: []string{"1"}, Depends: []string{"a"}}, {Name: "c", Points: 20, Cases: []string{"2"}},
	}}
	for _, test := range []struct {
		scoring        Scoring
		verdicts, want string
	}{
		{all, "AC AC AC", "AC 100"},
		{all, "AC TLE WA", "TLE 0"},
		{all, "AC JE AC", "JE none"},
		{all, "JE WA AC", "WA 0"},
		{all, "WA SKIP SKIP", "WA 0"},
		{all, "AC", "AC none"},
		{each, "AC AC AC", "AC 100"},
		{each, "AC WA AC", "WA 66.666667"},
		{each, "WA JE AC", "JE none"},
		{each, "AC WA SKIP", "WA none"},
		{groups, "AC RE AC", "RE 50"},
		{groups, "WA AC AC", "WA 20"},
		{groups, "WA JE AC", "WA 20"},
		{groups, "WA AC JE", "JE none"},
	} {
		var r Result
		for i, v := range strings.Fields(test.verdicts) {
			r.Cases = append(r.Cases, Case{Name: fmt.Sprint(i), Verdict: Verdict(v)})
		}
		r.Settle(test.scoring)
		got := string(r.Verdict) + " none"
		if r.Score != nil {
			got = fmt.Sprint(r.Verdict, " ", *r.Score)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.verdicts, got, test.want)
		}
	}
}
