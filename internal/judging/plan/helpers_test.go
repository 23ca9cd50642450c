package plan

import (
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
)

func TestAVoidCaseLeavesWhatARefereeScoresOutOf(t *testing.T) {
	const manifest = "time_limit: 1s\nmemory_limit: 64MB\nscoring: cases\nchecker: {run: check.py, max_score: points}\n"
	fsys := fstest.MapFS{
		"problems/p/problem.yaml": {Data: []byte(manifest)},
		"problems/p/check.py":     {Data: []byte("pass")},
	}
	for _, name := range []string{"a.in", "a.out", "b.in", "b.out"} {
		fsys["testcases/p/"+name] = &fstest.MapFile{Data: []byte("1\n")}
	}
	p := testenv.Must(testenv.Must(course.Open(fsys, "test")).Problem("p"))
	cases := testenv.Must(New(p, Selection{Void: []string{"b"}})).Cases()
	if len(cases) != 1 || cases[0].Worth != 50 {
		t.Errorf("got %+v, want one case that is worth 50", cases)
	}
}
