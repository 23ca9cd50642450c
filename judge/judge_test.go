package judge_test

import (
	"context"
	"os"
	"runtime"
	"testing"

	"gavel/internal/testenv"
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
