package exchange

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report/result"
)

// A timer finds the slowest run of a problem's solutions.
type timer struct {
	importer
	judge     *engine.Engine
	problem   *course.Problem
	plan      *plan.Plan
	solutions []course.Solution
	progress  result.Progress

	slowest time.Duration
	// slowestName is "" until a run has counted.
	slowestName string
}

// measure runs, within limit, the solutions whose first expected verdict is one of verdicts.
func (t *timer) measure(ctx context.Context, limit time.Duration, verdicts ...result.Verdict) error {
	mustPass := verdicts[0] == result.Accepted
	var jobs []engine.Job
	for _, s := range t.solutions {
		source, err := t.problem.Programs().Load(s.Path)
		if err != nil {
			continue
		}
		// With more verdicts than the three crashes, a solution may also be too slow.
		if !slices.Contains(verdicts, s.Verdicts[0]) || len(s.Verdicts) > len(transfer.Crashes) {
			continue
		}
		job := t.plan.Job(s.Name, source)
		job.Limits.CPU = limit
		if mustPass {
			job.Skip = result.SkipAfterRejection
		}
		jobs = append(jobs, job)
		t.progress(len(job.Cases), 0)
	}
	results, err := t.judge.JudgeAll(ctx, t.plan.Store, jobs, func(cases int) { t.progress(0, cases) })
	for _, r := range results {
		finished := r.CPU != nil && r.First(result.Is(result.TimeLimit)) == nil
		if !finished || (mustPass && r.Verdict != result.Accepted) {
			t.Note("%s did not count towards the time limit: %s", r.Submission, r.Message)
			continue
		}
		if taken := t.atCourseSpeed(r.CPU.Duration()); taken >= t.slowest {
			t.slowest = taken
			t.slowestName = r.Submission
		}
	}
	return err
}

// atCourseSpeed is how long a run here would take on the machine that the course's limits are for.
func (t *timer) atCourseSpeed(taken time.Duration) time.Duration {
	stated := t.problem.Course.MachineSpeed
	if stated == 0 {
		return taken
	}
	return time.Duration(float64(taken) / t.judge.Speed().Ratio(stated))
}

// deriveTimeLimit sets the time limit by the package's rule, from how its solutions run here.
func (t *timer) deriveTimeLimit(ctx context.Context) error {
	if err := t.measure(ctx, t.problem.TimeLimit, result.Accepted); err != nil {
		return err
	}
	if t.slowestName == "" {
		return fmt.Errorf("it gives no time limit, and has no accepted submission that runs here to derive one from; "+
			"pass --time-limit\n%s", strings.Join(t.Notes, "\n"))
	}
	// After an interactor's rejection, a submission may spin for as long as it is let.
	if t.BoundByRejected && !t.problem.Traits.Converses {
		if err := t.measure(ctx, 2*t.DeriveLimit(t.slowest), result.WrongAnswer, result.RuntimeError); err != nil {
			return err
		}
	}
	t.Manifest.TimeLimit = transfer.Seconds(t.DeriveLimit(t.slowest))
	t.Note("the package gives no time limit; by its rules, and %s for %s at the course's speed, it is %s",
		unit.Seconds(t.slowest), t.slowestName, t.Manifest.TimeLimit)
	return nil
}
