package gradescope

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

func TestWhatMayNotFitTheAutograder(t *testing.T) {
	for _, test := range []struct {
		memory    string
		languages []string
		cases     int
		want      string
	}{
		{"256MB", []string{"c"}, 300, ""},
		{"256MB", []string{"c"}, 301, "may need 11 minutes, and gets 10"},
		{"1024MB", []string{"c"}, 1, "in c, judging may need 1152 MB"},
		{"256MB", []string{"go"}, 1, "p allows only c, python"},
	} {
		manifest := "time_limit: 1s\nlanguages: [c, python]\nmemory_limit: " + test.memory
		c := testenv.Must(course.Open(fstest.MapFS{"problems/p/problem.yaml": {Data: []byte(manifest)}}, ""))
		problems, err := limitLanguages([]*course.Problem{testenv.Must(c.Problem("p"))}, test.languages)
		got := fmt.Sprint(err)
		if err == nil {
			notes := commonNotes(problems, []*result.ExchangeSummary{{Cases: test.cases}}, DefaultTimeout)
			got = strings.Join(append(notes, memoryNotes(problems[0])...), "\n")
		}
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
