package judge_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/judge"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

func TestJudge(t *testing.T) {
	c, options := testenv.Must(judge.Open("..")), judge.Options{SamplesOnly: true, Trusted: runtime.GOOS != "linux"}
	r, err := c.Judge(context.Background(), "2206", "../reference/2206/solution.go", options)
	if err != nil || r.Verdict != "AC" || r.Score != nil || r.MaxScore != 100 || len(r.Cases) != 2 || r.Cases[0].MemoryBytes == 0 {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := c.Judge(context.Background(), "2207", "a.go", options); err == nil {
		t.Error("an unknown problem gave no error")
	}
}

func TestUnmadeCasesGiveNoScore(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"problems/p/problem.yaml": {Data: []byte("time_limit: 5s\nmemory_limit: 1GB\ntests: [{name: a, run: g.py}]")},
		"testcases/p/sample.in":   {},
		"testcases/p/sample.out":  {Data: []byte("3")},
		"three.py":                {Data: []byte("print(3)")},
	})
	if err != nil {
		t.Fatal(err)
	}
	c := testenv.Must(judge.Open(dir))
	submission := filepath.Join(dir, "three.py")
	options := judge.Options{Trusted: true}
	_, err = c.Judge(t.Context(), "p", submission, options)
	if err == nil || !strings.Contains(err.Error(), "run gavel gen p") {
		t.Errorf("got %v", err)
	}
	options.SamplesOnly = true
	r, err := c.Judge(t.Context(), "p", submission, options)
	if err != nil || r.Score != nil || len(r.Warnings) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}
