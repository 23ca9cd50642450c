package verify

import (
	"path"
	"slices"
	"time"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A timing is a solution's longest run, as it would be on the machine that the course's limits are for.
type timing struct {
	name     string
	language *lang.Language
	time     time.Duration
	// stopped says that the run was cut short, so that the solution needs more.
	stopped bool
	// failed says that a case failed for another cause than time, so that the cases after it were not timed.
	failed bool
}

// timings are those of a problem's solutions that must be accepted, and of those that must be too slow.
type timings struct {
	accepted []timing
	tooSlow  []timing
	// incomplete says that a solution that must be accepted could not be timed.
	incomplete bool
}

type judgeAll func([]engine.Job) ([]result.Result, error)

// A stopwatch times a problem's solutions.
type stopwatch struct {
	problem *course.Problem
	judge   judgeAll
	// ratio is how many times as long this machine takes as the course's.
	ratio float64
}

// checkTimeLimit shows where the limits lie between the solutions, and warns where another machine could cross one.
func checkTimeLimit(
	r *result.CheckReport, p *course.Problem, jobs []engine.Job, own speed.Speed, judge judgeAll,
) error {
	watch := stopwatch{problem: p, judge: judge, ratio: own.Ratio(p.Course.MachineSpeed)}
	measured, err := watch.time(r.Solutions, jobs)
	if err != nil {
		return err
	}
	proposal := propose(p, measured)
	r.SuggestedLimit = result.InMillis(proposal.limit)
	r.Gaps = gaps(p, measured, proposal)
	for _, warning := range slices.Concat(tightLimits(p, measured, proposal), unprovidedLanguages(p, measured)) {
		r.Warn(result.CheckTimeLimit, p.Manifest(), "%s", warning)
	}
	return nil
}

func (s stopwatch) time(solutions []result.SolutionReport, jobs []engine.Job) (measured timings, err error) {
	for i, solution := range solutions {
		got := solution.Result.Ordinary()
		mustPass := slices.Equal(solution.Expected, []result.Verdict{result.Accepted})
		failed := got.First(result.Is(result.TimeLimit))
		isOverTime := got.Verdict == result.TimeLimit && failed.CPU.Duration() >= jobs[i].Limits.CPU
		isTooSlow := solution.OK && isOverTime
		if mustPass && got.Verdict != result.Accepted && !isOverTime {
			measured.incomplete = true
			continue
		}
		if got.CPU == nil || !mustPass && !isTooSlow {
			continue
		}
		t := s.timingOf(got, jobs[i])
		// One that is too slow may need far more on the cases that it did not get to.
		if isOverTime && (mustPass || !t.stopped) {
			if t, err = s.timeFrom(failed.Name, jobs[i], mustPass); err != nil {
				return timings{}, err
			}
		}
		switch {
		case !mustPass:
			measured.tooSlow = append(measured.tooSlow, t)
		case t.failed:
			measured.incomplete = true
		default:
			measured.accepted = append(measured.accepted, t)
		}
	}
	return measured, nil
}

func (s stopwatch) timingOf(r result.Result, job engine.Job) timing {
	t := timing{name: r.Submission, language: job.Program.Source.Language}
	for _, c := range r.Ordinary().Cases {
		if c.CPU == nil {
			continue
		}
		// A cached result has the factor of its own day.
		ratio := max(float64(c.SpeedFactor), 1)
		if ratio == 1 {
			ratio = min(s.ratio, 1)
		}
		t.time = max(t.time, time.Duration(float64(c.CPU.Duration())/ratio).Round(time.Millisecond))
		t.stopped = t.stopped || c.Verdict == result.TimeLimit && (!c.NearLimit || job.TimingOnly)
		t.failed = t.failed || c.Verdict != result.Accepted && c.Verdict != result.TimeLimit &&
			c.Verdict != result.Skipped
	}
	return t
}

// timeFrom runs a solution again with more time, from the case on which it had too little.
func (s stopwatch) timeFrom(caseName string, job engine.Job, mustPass bool) (timing, error) {
	// A right solution in a slow language may lack only its allowance. An endless one must not take all day.
	const (
		mostAllowance = 10
		mostPatience  = 20 * time.Second
	)
	limit := 2 * job.Limits.CPU
	if mustPass {
		limit = max(limit, min(mostAllowance*job.Limits.CPU, mostPatience))
	}
	job.Cases = job.Cases[slices.IndexFunc(job.Cases, func(c engine.Case) bool { return c.Name == caseName }):]
	job.Cases = slices.DeleteFunc(slices.Clone(job.Cases), func(c engine.Case) bool { return c.Further() != "" })
	job.Limits.CPU = limit
	job.Skip = result.SkipAfterCostly
	job.TimingOnly = true
	results, err := s.judge([]engine.Job{job})
	if err != nil {
		return timing{}, err
	}
	return s.timingOf(results[0], job), nil
}

// gaps has a row for each language that has a solution.
func gaps(p *course.Problem, measured timings, proposal proposal) (rows []result.Gap) {
	for _, l := range p.Course.Languages {
		accepted, hasAccepted := slowest(in(measured.accepted, l))
		tooSlow, hasTooSlow := fastest(in(measured.tooSlow, l))
		if !hasAccepted && !hasTooSlow {
			continue
		}
		limit, _ := p.LimitsFor(l, false)
		row := result.Gap{Language: string(l.ID), Limit: result.InMillis(limit)}
		if hasAccepted {
			row.Accepted = accepted.report()
		}
		if hasTooSlow {
			row.TooSlow = tooSlow.report()
		}
		if proposal.limit > 0 {
			row.Proposed = result.InMillis(proposal.limitFor(p, l))
			row.ProposedAllowance = proposal.spellAllowance(l)
		}
		rows = append(rows, row)
	}
	return rows
}

func (t timing) report() *result.Timing {
	return &result.Timing{Solution: t.name, CPU: result.InMillis(t.time), Stopped: t.stopped}
}

func tightLimits(p *course.Problem, measured timings, proposal proposal) (warnings []string) {
	remedy := "mend the solution that fails or does not end, and verify again"
	roomy := propose(p, timings{accepted: measured.accepted, incomplete: measured.incomplete})
	if proposal.limit > 0 {
		remedy = "suggested: " + proposal.String() + ", which verify --write stores"
	} else if roomy.limit > 0 {
		remedy = "no limit keeps the solutions apart, so add a harder case; then suggested: " + roomy.String()
	}
	for _, t := range measured.accepted {
		if limit, _ := p.LimitsFor(t.language, false); !t.stopped && acceptedMargin*t.time > limit {
			warnings = append(warnings, "the time limit is too near "+t.name+", which takes "+unit.Seconds(t.time)+
				", more than half of what it may; "+remedy)
		}
	}
	for _, t := range measured.tooSlow {
		if limit, _ := p.LimitsFor(t.language, false); !t.stopped && float64(t.time) < tooSlowMargin*float64(limit) {
			warnings = append(warnings, "the time limit is too near "+t.name+", which must be too slow and takes only "+
				unit.Seconds(t.time)+"; "+remedy)
		}
	}
	return warnings
}

// unprovidedLanguages warns of the allowed languages in which nothing shows that the limit can be met.
func unprovidedLanguages(p *course.Problem, measured timings) []string {
	if len(measured.accepted) == 0 || measured.incomplete {
		return nil
	}
	var unprovided []lang.ID
	for _, l := range p.Usable() {
		_, hasAllowance := p.Allowance(l)
		isAsSlow := func(t timing) bool { return slownessOf(t.language) >= slownessOf(l) }
		if !hasAllowance && !slices.ContainsFunc(measured.accepted, isAsSlow) {
			unprovided = append(unprovided, l.ID)
		}
	}
	if unprovided == nil {
		return nil
	}
	return []string{"students may use " + text.List(unprovided) +
		", with no allowance and no accepted solution to go by; " +
		"add either, as in allowances: {" + string(unprovided[0]) + ": {time: x3+2s}}, or list the languages"}
}

// WriteLimits stores the limit and the allowances that a report proposes, where they differ from the problem's.
func WriteLimits(p *course.Problem, r *result.CheckReport) error {
	if r.SuggestedLimit == 0 {
		return nil
	}
	var settings []course.Setting
	if limit := r.SuggestedLimit.Duration(); limit != p.TimeLimit {
		settings = append(settings, course.Setting{Path: []string{"time_limit"}, Value: limit.String()})
	}
	for _, gap := range r.Gaps {
		if gap.ProposedAllowance == "" {
			continue
		}
		l, err := p.Course.Languages.Lookup(gap.Language)
		if err != nil {
			return err
		}
		settings = append(settings, p.TimeAllowanceSettings(l, gap.ProposedAllowance)...)
	}
	if settings == nil {
		return nil
	}
	r.LimitsWritten = true
	return p.Course.Set(path.Join(p.Dir(), course.ManifestFile), settings...)
}
