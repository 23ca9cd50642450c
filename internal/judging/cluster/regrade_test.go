package cluster

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A class has one submission, in a language whose toolchain prints its own version whatever the program.
// Only version 2.0 prints the right answer.
type class struct {
	t    *testing.T
	tool string
	home Home
	// worker is the engine of a worker that stays from one grading to the next.
	worker *engine.Engine
}

func newClass(t *testing.T) *class {
	open := func() *engine.Engine {
		e := testenv.Must(engine.Open(t.Context(), engine.Options{Sandbox: "none", Jobs: 1}))
		t.Cleanup(func() { _ = e.Close() })
		return e
	}
	journal := cache.NewLog(filepath.Join(t.TempDir(), "journal"))
	return &class{
		t:      t,
		tool:   filepath.Join(t.TempDir(), "tool"),
		home:   Home{Engine: open(), Journal: journal, Dir: t.TempDir()},
		worker: open(),
	}
}

func (c *class) install(version string) {
	if err := os.WriteFile(c.tool, []byte("#!/bin/sh\necho tool "+version), 0o755); err != nil {
		c.t.Fatal(err)
	}
}

type gradingOptions struct {
	minVersion string
	wait       time.Duration
	// killed ends the coordinator once it has the result, and before it has finished.
	killed bool
}

func (c *class) grade(o gradingOptions) result.Result {
	settings := "languages: {t: {extensions: [.t], run: '" + c.tool + " {main}', min_version: " + o.minVersion + "}}"
	p := testenv.Must(testenv.Must(course.Open(fstest.MapFS{
		"gavel.yaml":              {Data: []byte(settings)},
		"problems/p/problem.yaml": {Data: []byte("time_limit: 20s\nmemory_limit: 64MB")},
		"testcases/p/1.in":        {},
		"testcases/p/1.out":       {Data: []byte("tool 2.0")},
	}, "test")).Problem("p"))
	plan := testenv.Must(plan.New(p, plan.Selection{}))
	source := lang.Source{Language: p.Languages.ForFile("a.t"), Files: []lang.File{{Name: "a.t", Text: "x"}}}

	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(c.t.Context())
	defer stop()
	ignore := func(string) {}
	invite := func(i Invitation) {
		working.Go(func() { _ = Work(ctx, c.worker, WorkerOptions{Access: i.Access, Say: ignore}) })
	}
	var r result.Result
	done := func(judged result.Result) {
		r = judged
		if o.killed {
			stop()
		}
	}
	tasks := func(yield func(engine.Task) bool) {
		yield(engine.Task{Job: plan.Job("a", source), Store: plan.Store, Done: done})
	}
	options := Options{Listen: "0", Wait: o.wait, Invite: invite, Say: ignore, Status: ignore}
	if _, err := Coordinate(ctx, c.home, options, tasks); (err != nil) != o.killed {
		c.t.Fatalf("the grading ended with %v", err)
	}
	return r
}

func TestARegradeNoticesAChangedToolchain(t *testing.T) {
	t.Parallel()
	c := newClass(t)
	for _, step := range []struct {
		name, install string
		killed        bool
		want          result.Verdict
		cached        bool
	}{
		{name: "a grading is killed", install: "1.0", killed: true, want: result.WrongAnswer},
		{name: "resuming it judges nothing again", install: "2.0", want: result.WrongAnswer, cached: true},
		{name: "a regrade notices the change", want: result.Accepted},
		{name: "the next judges nothing again", want: result.Accepted, cached: true},
	} {
		if step.install != "" {
			c.install(step.install)
		}
		r := c.grade(gradingOptions{minVersion: "1", killed: step.killed})
		if r.Verdict != step.want || r.Cases[0].Cached != step.cached {
			t.Fatalf("%s: got %+v", step.name, r)
		}
	}
}

func TestAWorkerWithAnOlderToolchainTakesNoJob(t *testing.T) {
	t.Parallel()
	c := newClass(t)
	c.install("2.0")
	r := c.grade(gradingOptions{minVersion: "2.1", wait: 3 * time.Second})
	if r.Verdict != result.JudgeError || r.Worker != "" || !strings.Contains(r.Message.English, "asks for 2.1 or later") {
		t.Errorf("got %+v", r)
	}
}
