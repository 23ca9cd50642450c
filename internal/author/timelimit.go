package author

import (
	"slices"
	"time"

	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/result"
	"gavel/internal/unit"
)

// The margins are those that the ICPC package format uses by default.
const (
	// acceptedMargin is how many times over the limit should hold the slowest accepted solution.
	acceptedMargin = 2
	// tooSlowMargin is how many times the limit a too-slow solution should need.
	tooSlowMargin = 1.5
)

// A timing is a solution's longest run, scaled to a language with no allowance.
type timing struct {
	name          string
	actual, level time.Duration
}

func newTiming(p *course.Problem, r result.Result, limit time.Duration) timing {
	actual := r.CPU.Duration()
	return timing{r.Submission, actual, time.Duration(float64(actual) * float64(p.TimeLimit) / float64(limit))}
}

// checkTimeLimit warns of a limit that another machine's speed could put on the wrong side of a solution.
func checkTimeLimit(
	r *result.CheckReport, p *course.Problem, jobs []engine.Job, judgeAll func([]engine.Job) ([]result.Result, error),
) error {
	var slowest timing
	var longer []engine.Job
	var limits []time.Duration
	for i, s := range r.Solutions {
		job := jobs[i]
		if s.Result.CPU == nil {
			continue
		}
		if t := newTiming(p, s.Result, job.Limits.CPU); slices.Equal(s.Expected, []result.Verdict{result.Accepted}) && t.level >= slowest.level {
			slowest = t
		}
		if failed := s.Result.First(result.Is(result.TimeLimit)); s.OK && s.Result.Verdict == result.TimeLimit && failed.CPU.Duration() > job.Limits.CPU {
			limits = append(limits, job.Limits.CPU)
			job.Cases = job.Cases[slices.IndexFunc(job.Cases, func(c engine.Case) bool { return c.Name == failed.Name }):]
			job.Limits.CPU = time.Duration(float64(job.Limits.CPU) * tooSlowMargin)
			job.Skip = result.SkipAfterRejection
			longer = append(longer, job)
		}
	}
	const step = 500 * time.Millisecond
	suggested := max(2*step, (acceptedMargin*slowest.level*5/4 + step - 1).Truncate(step))
	if slowest.name != "" {
		r.SuggestedLimit = result.InMillis(suggested)
	}
	warn := func(format string, args ...any) {
		r.Findings = append(r.Findings, newFinding(result.SeverityWarning, result.CheckTimeLimit, p.Manifest(), "", format, args...))
	}
	if acceptedMargin*slowest.level > p.TimeLimit {
		warn("the time limit is too near %s, which takes %s, more than half of what it may; suggested: time_limit: %s",
			slowest.name, unit.Seconds(slowest.actual), suggested)
	}
	results, err := judgeAll(longer)
	if err != nil {
		return err
	}
	for i, rerun := range results {
		if rerun.Verdict == result.TimeLimit || rerun.CPU == nil {
			continue
		}
		t := newTiming(p, rerun, limits[i])
		remedy := "no limit keeps it apart from the accepted solutions, so add a harder case"
		if between := min(suggested, time.Duration(float64(t.level)/(tooSlowMargin+0.25)).Truncate(step/10)); between >= acceptedMargin*slowest.level && between > 0 {
			remedy, r.SuggestedLimit = "add a harder case; or suggested: time_limit: "+between.String(), result.InMillis(between)
		}
		warn("the time limit is too near %s, which must be too slow and takes only %s; %s", t.name, unit.Seconds(t.actual), remedy)
	}
	return nil
}
