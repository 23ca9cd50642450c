package harden

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/course/shape"
	"gavel/internal/explain"
	"gavel/internal/report/result"
)

// storedStarts is how many of the stored cases a climb may start from.
const storedStarts = 2

// mustBeTooSlow reports whether the verdicts that a solution may get mark it as right, but too slow.
func mustBeTooSlow(verdicts []result.Verdict) bool {
	return slices.Contains(verdicts, result.TimeLimit) &&
		!slices.Contains(verdicts, result.Accepted) &&
		!slices.Contains(verdicts, result.WrongAnswer)
}

// searchSlow looks for an input that stops a too-slow solution. It returns nil if there is none that is fair.
func (h *hardening) searchSlow(ctx context.Context, p *candidate) (*explain.Failure, error) {
	// The rest of the budget is for the usual search, whose small inputs show a loop without end.
	climbBudget := h.Budget - h.Budget/10
	c := h.newClimb(p, climbBudget)
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	limit := p.suspect.TimeLimit()
	if c.best.probe != nil {
		p.Climb = &result.Climb{Slowest: result.InMillis(c.best.time), Limit: result.InMillis(limit), Runs: c.runs}
	}
	var failure *explain.Failure
	var err error
	if c.best.time > limit {
		h.Status("Confirming a slow input for " + p.Name)
		failure, err = p.suspect.Fails(ctx, c.best.probe)
	}
	isNarrow := failure != nil && !c.hasArrived()
	if failure == nil && err == nil {
		failure, err = p.suspect.Search(ctx, h.Budget-climbBudget+max(0, time.Until(c.deadline)), nil)
	}
	if failure == nil || failure.Trial.Verdict != result.TimeLimit {
		return failure, err
	}
	objection, err := h.objection(ctx, failure.Probe)
	if objection != "" {
		h.Notes = append(h.Notes, fmt.Sprintf("An input makes %s too slow, but %s, so no case is made of it. "+
			"Mend that solution, raise the limits or narrow the bounds.", p.Name, objection))
		p.objected = true
		return nil, err
	}
	if isNarrow {
		h.Notes = append(h.Notes, fmt.Sprintf("%s is only just too slow, and may pass on another run. %s",
			p.Name, howNear(p.Climb)))
	}
	return failure, err
}

func (h *hardening) newClimb(p *candidate, budget time.Duration) *climb {
	c := &climb{
		oracle:   h.oracle,
		suspect:  p.suspect,
		status:   func(news string) { h.Status("Slowing " + p.Name + ": " + news) },
		deadline: time.Now().Add(budget),
		seen:     map[content.Digest]bool{},
	}
	for _, name := range slowestCases(p.judged) {
		c.starts = append(c.starts, func(context.Context) shape.Input { return h.readStored(name) })
	}
	for _, recipe := range h.oracle.Problem.Shape.Starts() {
		c.starts = append(c.starts, func(ctx context.Context) shape.Input {
			input, err := recipe.Draw(ctx, c.nextSeed())
			if err != nil {
				return nil
			}
			return input
		})
	}
	return c
}

// slowestCases names the cases that took longest, the slowest first.
func slowestCases(judged result.Result) []string {
	cases := slices.DeleteFunc(slices.Clone(judged.Cases), func(c result.Case) bool { return c.CPU == nil })
	slices.SortStableFunc(cases, func(a, b result.Case) int { return cmp.Compare(*b.CPU, *a.CPU) })
	var names []string
	for _, c := range cases[:min(len(cases), storedStarts)] {
		names = append(names, c.Name)
	}
	return names
}

// readStored returns nil for a case that does not meet the description. That is for verify to report.
func (h *hardening) readStored(name string) shape.Input {
	plan := h.oracle.Plan
	c, found := plan.Case(name)
	if !found {
		return nil
	}
	data, err := plan.Store.Source(c.Input).ReadAll()
	if err != nil {
		return nil
	}
	input, err := h.oracle.Problem.Shape.Read(data, nil)
	if err != nil {
		return nil
	}
	return input
}

// objection names an accepted solution that does not pass an input, with its verdict. It is "" if all pass.
func (h *hardening) objection(ctx context.Context, probe *explain.Probe) (string, error) {
	for _, p := range h.survivors() {
		if p.Origin != result.OriginAccepted {
			continue
		}
		trial, err := p.suspect.Judge(ctx, probe)
		if err != nil {
			return "", err
		}
		if trial.Verdict != result.Accepted {
			return fmt.Sprintf("%s gets %s on it", p.Name, trial.Verdict), nil
		}
	}
	return "", nil
}

// noteShortClimbs says how near each climb came, if no new case stops its program.
func (h *hardening) noteShortClimbs(context.Context) error {
	for _, p := range h.survivors() {
		if p.Climb == nil || p.objected || p.Fate != result.FateAlike {
			continue
		}
		h.Notes = append(h.Notes, fmt.Sprintf("%s must be too slow, but no input was found that stops it. %s",
			p.Name, howNear(p.Climb)))
	}
	return nil
}

func howNear(c *result.Climb) string {
	const advice = "Try a longer --budget, a lower time limit or larger bounds."
	slowest := c.Slowest.Duration().Milliseconds()
	limit := unit.Seconds(c.Limit.Duration())
	return fmt.Sprintf("It took at most %d ms, and its limit is %s. %s", slowest, limit, advice)
}
