package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"gavel/internal/base/testenv"
	"gavel/internal/base/version"
	"gavel/internal/course"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

// A grading is a coordinator in this process, with a shell script for each submission.
type grading struct {
	engine  *engine.Engine
	access  Access
	results []result.Result
	// wait returns the coordinator's warnings, and all that it said.
	wait func() (warnings []string, said string)
}

func startGrading(t testing.TB, input string, scripts ...string) *grading {
	c := testenv.Must(course.Open(fstest.MapFS{
		"gavel.yaml":              {Data: []byte("languages: {sh: {extensions: [.sh], run: 'sh {main}'}}")},
		"problems/p/problem.yaml": {Data: []byte("time_limit: 2s\nmemory_limit: 64MB")},
		"testcases/p/1.in":        {Data: []byte(input)}, "testcases/p/1.out": {Data: []byte("ok")},
	}, "test"))
	p := testenv.Must(c.Problem("p"))
	plan := testenv.Must(plan.New(p, plan.Selection{}))
	g := &grading{engine: testenv.Must(engine.Open(t.Context(), engine.Options{Sandbox: "auto", Jobs: 2})), results: make([]result.Result, len(scripts))}
	t.Cleanup(func() { _ = g.engine.Close() })
	var said strings.Builder
	var warnings []string
	invited, ended := make(chan Invitation), make(chan error)
	options := Options{
		Listen: "0",
		Wait:   time.Hour,
		Invite: func(i Invitation) { invited <- i },
		Say:    func(s string) { said.WriteString(s + "\n") },
		Status: func(string) {},
	}
	home := Home{Engine: g.engine, Journal: cache.NewLog(filepath.Join(t.TempDir(), "journal")), Dir: t.TempDir()}
	go func() {
		var err error
		warnings, err = Coordinate(t.Context(), home, options, func(yield func(engine.Task) bool) {
			for i, script := range scripts {
				job := plan.Job(fmt.Sprint(i), lang.Source{Language: p.Languages.ForFile("a.sh"), Files: []lang.File{{Name: "a.sh", Text: script}}})
				if !yield(engine.Task{Job: job, Store: plan.Store, Done: func(r result.Result) {
					if g.results[i].Verdict != "" {
						t.Errorf("%d has a second result", i)
					}
					g.results[i] = r
				}}) {
					return
				}
			}
		})
		ended <- err
	}()
	g.access, g.wait = (<-invited).Access, func() ([]string, string) {
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		return warnings, said.String()
	}
	return g
}

// impersonate greets as a worker until a lane is open, and returns its consumer.
func (g *grading) impersonate(t testing.TB, h hello) (*link, jetstream.Consumer) {
	l := testenv.Must(dial(t.Context(), g.access, time.Hour, func(string) {}))
	t.Cleanup(l.Close)
	for {
		if w, err := l.greet(t.Context(), h); err == nil && w.Gavel != h.Gavel {
			return l, nil
		} else if err == nil && len(w.Lanes) > 0 {
			return l, testenv.Must(l.js.Consumer(t.Context(), l.queue.stream(orders), w.Session.consumer(w.Lanes[0].ID)))
		}
		time.Sleep(time.Millisecond)
	}
}

// answer takes one order, and replies with the result that judge makes up, once for each gavel.
func answer(ctx context.Context, l *link, s *supplies, from jetstream.Consumer, p speed.Speed, judge func(engine.Job, *result.Result), gavels ...string) error {
	message, err := from.Next(jetstream.FetchContext(ctx))
	if err != nil {
		return err
	}
	var o order
	if err := l.open(ctx, message, &o); err != nil {
		return err
	}
	job, err := s.job(ctx, o)
	for _, gavel := range gavels {
		r := reply{ticket: o.ticket, Gavel: gavel, Speed: p, Result: engine.NewResult(job)}
		r.Result.Worker, r.Result.Cases[0].Verdict = gavel, result.Accepted
		judge(job, &r.Result)
		r.Result.Settle(job.Scoring)
		err = errors.Join(err, l.post(ctx, l.queue.subject(replies), r))
	}
	return errors.Join(err, message.Ack())
}

func TestASlowWorkerCostsNoGrade(t *testing.T) {
	g := startGrading(t, "", "echo ok # stopped", "echo ok # near", "echo no # quick", "echo ok # stopped")
	slow := g.engine.Speed() / 3
	if _, lane := g.impersonate(t, hello{ID: "1", Name: "elder", Gavel: "0.0.1"}); lane != nil {
		t.Error("another gavel was given a lane")
	}
	l, lane := g.impersonate(t, hello{ID: "2", Name: "snail", Gavel: version.Exact(), Speed: slow})
	s := testenv.Must(newSupplies(g.engine, l))
	// The twins share an order. Another gavel's reply does not count, and nor does a second one.
	for range 3 {
		_ = answer(t.Context(), l, s, lane, slow, func(job engine.Job, r *result.Result) {
			c, script := &r.Cases[0], job.Program.Source.Files[0].Text
			if c.CPU = new(result.Millis(10)); !strings.HasSuffix(script, "quick") {
				c.Verdict, c.CPU, c.NearLimit = result.TimeLimit, new(result.Millis(2100)), strings.HasSuffix(script, "near")
			}
		}, "0.0.1", version.Exact(), version.Exact())
	}
	warnings, said := g.wait()
	for i, r := range g.results {
		if r.Verdict != result.Accepted || (r.SettledOn == "") != (i == 2) || r.Worker != version.Exact() || r.Submission != fmt.Sprint(i) {
			t.Errorf("%d: %+v", i, r)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "snail is 3.0 times as slow") || !strings.Contains(said, "Refused elder: its gavel is 0.0.1") {
		t.Error(warnings, said)
	}
}

func TestABugInAWorkerEndsItsJobWithoutAScore(t *testing.T) {
	g := startGrading(t, "", "echo ok")
	l, lane := g.impersonate(t, hello{ID: "1", Name: "buggy", Gavel: version.Exact(), Speed: g.engine.Speed()})
	delivery := testenv.Must(lane.Next(jetstream.FetchContext(t.Context())))
	// It has no engine, and at first no supplies, so it panics.
	w := &worker{link: l, self: hello{Gavel: version.Exact()}}
	if _, isUnfit := errors.AsType[unfit](w.fill(t.Context(), delivery, false)); !isUnfit {
		t.Error("a worker that cannot read jobs would go on taking them")
	}
	w.supplies = testenv.Must(newSupplies(g.engine, l))
	if err := w.fill(t.Context(), delivery, false); err != nil {
		t.Fatal(err)
	}
	g.wait()
	if r := g.results[0]; r.Verdict != result.JudgeError || r.Score != nil || !strings.Contains(r.Message.English, "a bug in gavel") {
		t.Errorf("got %+v", r)
	}
}

func TestAWorkerLeavesAnotherGavel(t *testing.T) {
	g := startGrading(t, strings.Repeat("a large input\n", 1<<20), "echo ok")
	g.impersonate(t, hello{ID: "1", Gavel: version.Exact(), Speed: g.engine.Speed()})
	options := WorkerOptions{Access: g.access, Say: func(string) {}}
	if err := work(t.Context(), g.engine, options, "0.0.1"); err == nil || !strings.Contains(err.Error(), "refused: this gavel is 0.0.1") {
		t.Error(err)
	}
	if err := Work(t.Context(), g.engine, options); err != nil {
		t.Error(err)
	}
	if g.wait(); g.results[0].Verdict != result.Accepted {
		t.Errorf("%+v", g.results[0])
	}
}

func TestWhatIsDoubted(t *testing.T) {
	for _, c := range []struct {
		slowness slowness
		verdict  result.Verdict
		cpu      result.Millis
		want     bool
	}{
		{1, result.Accepted, 800, false}, {0.5, result.Accepted, 500, true}, {0.5, result.WrongAnswer, 400, false}, {2, result.Accepted, 850, false},
		{1.1, result.TimeLimit, 1300, false}, {0.5, result.TimeLimit, 1300, false}, {1.25, result.TimeLimit, 1250, true}, {2, result.TimeLimit, 5, false},
	} {
		if c.slowness.doubts(result.Case{Verdict: c.verdict, CPU: &c.cpu}, &result.Limits{CPU: 1000}) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

// BenchmarkEmptyJobs passes jobs through one coordinator and its server, to workers that judge nothing. All share this process.
func BenchmarkEmptyJobs(b *testing.B) {
	for _, jobs := range []int{2000, 20000} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			scripts := make([]string, jobs)
			for i := range scripts {
				scripts[i] = fmt.Sprint("# ", i)
			}
			for b.Loop() {
				g, ctx := startGrading(b, "", scripts...), b.Context()
				ctx, stop := context.WithTimeout(ctx, time.Hour)
				for range 8 {
					l, lane := g.impersonate(b, hello{Gavel: version.Exact(), Speed: g.engine.Speed()})
					s := testenv.Must(newSupplies(g.engine, l))
					go func() {
						for err := error(nil); err == nil; {
							err = answer(ctx, l, s, lane, g.engine.Speed(), func(engine.Job, *result.Result) {}, version.Exact())
						}
					}()
					_ = l.Publish(l.queue.subject(hellos), encode(hello{Leaving: true}))
				}
				g.wait()
				if stop(); slices.ContainsFunc(g.results, func(r result.Result) bool { return r.Verdict != result.Accepted }) {
					b.Fatal("a job has no result")
				}
			}
			b.ReportMetric(float64(jobs*b.N)/b.Elapsed().Seconds(), "jobs/s")
		})
	}
}
