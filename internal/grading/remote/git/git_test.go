package git

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func hour(n int) time.Time { return time.Date(2026, 3, 20, n, 0, 0, 0, time.UTC) }

// differs takes commits such as "a1b2", in which the file a is at its version 1.
func differs(from, to string) (paths []difference, err error) {
	for _, name := range []string{"a", "b"} {
		_, was, _ := strings.Cut(from+name+"-", name)
		_, is, _ := strings.Cut(to+name+"-", name)
		if was[0] != is[0] {
			paths = append(paths, difference{path: name, from: name + was[:1], to: name + is[:1]})
		}
	}
	return paths, nil
}

func TestWhenAFileLastChanged(t *testing.T) {
	pushed := func(at int, before, after string) push {
		return push{Time: hour(at), Before: before, After: after, IsFirst: before == ""}
	}
	first := "a1" + strings.Repeat("0", 38)
	seen := func(at int, commit string) sighting { return sighting{Time: hour(at), Commit: commit} }
	for name, test := range map[string]struct {
		pushes []push
		own    []sighting
		want   string
	}{
		"another file changes later": {[]push{pushed(1, "", "a1"), pushed(5, "a1", "a1b1")}, []sighting{seen(9, "a1b1")}, "1-1"},
		"it changes back":            {[]push{pushed(1, "", "a1"), pushed(3, "a1", "a2"), pushed(5, "a2", "a1b1")}, []sighting{seen(9, "a1b1")}, "5-5"},
		"a push is not recorded":     {[]push{pushed(1, "", "a1"), pushed(5, "a2", "a2b1")}, []sighting{seen(9, "a2b1")}, "1-5"},
		"the last is not recorded":   {[]push{pushed(1, "", "a1")}, []sighting{seen(9, "a2")}, "1-9"},
		"it came from a template":    {[]push{pushed(4, "a1", "a1b1")}, []sighting{seen(9, "a1b1")}, "0-4"},
		"gavel's clock is ahead":     {[]push{pushed(1, "", "a1"), pushed(3, "a1", "a2")}, []sighting{seen(4, "a1"), seen(9, "a2")}, "3-3"},
		"the branch was renamed":     {[]push{pushed(7, "", "a1")}, []sighting{seen(2, "a1"), seen(9, "a1")}, "0-2"},
		"it is a later branch":       {pushesTo("dev", []push{{Time: hour(7), After: first, branch: "dev"}, {Time: hour(1), After: first}}), []sighting{seen(9, first)}, "0-7"},
		"there is no record":         {nil, []sighting{seen(2, "a1"), seen(4, "a1"), seen(6, "a2"), seen(9, "a2")}, "4-6"},
	} {
		change := testenv.Must(changes(timeline(test.pushes, test.own), differs))["a"]
		if got := fmt.Sprint(change.After.Hour(), "-", change.By.Hour()); got != test.want {
			t.Errorf("%s: got the hours %s, want %s", name, got, test.want)
		}
	}
}

// Whichever pushes a host leaves out, the span holds the true time, unless the file has had the same bytes before.
func TestTheSpanHoldsTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pushes []push
		var own []sighting
		var truth time.Time
		head, a := "", 0
		for i := range rapid.IntRange(1, 9).Draw(t, "pushes") {
			if a == 0 || rapid.Bool().Draw(t, "changes a") {
				a, truth = a+1, hour(2*i+1)
			}
			next := fmt.Sprint("a", a, "b", i)
			if rapid.Bool().Draw(t, "is recorded") {
				pushes = append(pushes, push{Time: hour(2*i + 1), Before: head, After: next, IsFirst: i == 0})
			}
			if head = next; rapid.Bool().Draw(t, "is seen") {
				own = withSighting(own, sighting{Time: hour(2*i + 2), Commit: head})
			}
		}
		own = withSighting(own, sighting{Time: hour(23), Commit: head})
		if change := testenv.Must(changes(timeline(pushes, own), differs))["a"]; change.After.After(truth) || change.By.Before(truth) {
			t.Fatalf("%v is not within %+v", truth, change)
		}
	})
}

func TestWhereARepositoryIsOnTheWeb(t *testing.T) {
	for address, want := range map[string]location{
		"https://Git.example.edu/cs/week3-a.git":     {"https://git.example.edu", "cs/week3-a"},
		"git@git.example.edu:cs/sub/week3-a.git":     {"https://git.example.edu", "cs/sub/week3-a"},
		"ssh://git@git.example.edu:2222/cs/week3-a":  {"https://git.example.edu", "cs/week3-a"},
		"https://example.edu:3000/gitea/cs/week3-a/": {"https://example.edu:3000", "gitea/cs/week3-a"},
		"repos/a:b": {}, "file:///srv/a.git": {},
	} {
		if got, err := locate(address); got != want || err != nil {
			t.Errorf("%s: got %v, %v", address, got, err)
		}
	}
}

func TestARostersCellCannotChangeTheAddress(t *testing.T) {
	for value, want := range map[string]string{"Team 1": "x/Team-1", "@some-name": "x/some-name", "": "", "../other": "", "a?b": "", "-o": ""} {
		if got, err := Expand("x/{Username}", func(string) string { return value }); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q: got %q, %v", value, got, err)
		}
	}
}

func TestFeedbackStaysTextInMarkdown(t *testing.T) {
	if got := fenced("a\n````\n# b\n"); got != "`````text\na\n````\n# b\n`````\n" {
		t.Error(got)
	}
}
