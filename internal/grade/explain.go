package grade

import (
	"context"
	"slices"

	"gavel/internal/engine"
	"gavel/internal/explain"
	"gavel/internal/fault"
	"gavel/internal/result"
)

// explain gives each rejected result its explanation, and groups the class by the smallest input that they fail.
func (g *grading) explain(ctx context.Context) error {
	for _, p := range g.parts {
		// Students who handed in the same files share one explanation.
		var rejected [][]*result.Graded
		places := map[string]int{}
		for i := range g.class.Results {
			r := &g.class.Results[i]
			if r.Problem != p.problem.ID || !r.Verdict.Rejects() || r.Verdict == result.CompileError {
				continue
			}
			if _, known := places[r.SourceHash]; !known {
				places[r.SourceHash], rejected = len(rejected), append(rejected, nil)
			}
			rejected[places[r.SourceHash]] = append(rejected[places[r.SourceHash]], r)
		}
		if len(rejected) > 0 {
			// No explanation is worth the grades.
			if err := g.explainPart(ctx, p, rejected); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				g.outcome.Sources = append(g.outcome.Sources, "Not all of "+p.problem.ID+" could be explained: "+err.Error())
			}
		}
	}
	g.class.FindMistakes()
	return nil
}

func (g *grading) explainPart(ctx context.Context, p *part, rejected [][]*result.Graded) error {
	oracle, err := explain.NewOracle(ctx, g.engine, p.problem, p.plan, *g.Explain)
	if err != nil {
		return err
	}
	jobOf := func(r *result.Graded) (engine.Job, error) {
		source, err := g.load(p.page, g.students[r.Student].Work[r.Problem])
		return p.plan.Job(r.Submission, source), err
	}
	g.Progress(len(rejected), 0)
	var inputs []string
	var failure error
	for _, same := range rejected {
		job, err := jobOf(same[0])
		if err != nil {
			return err
		}
		e, err := oracle.Explain(ctx, job, same[0].Result)
		if g.Progress(0, 1); fault.IsMachine(err) {
			failure = err
			continue
		} else if err != nil {
			return err
		}
		for _, r := range same {
			r.Explanation = e
		}
		if e.Input != "" && !e.Secret && !slices.Contains(inputs, e.Input) {
			inputs = append(inputs, e.Input)
		}
	}
	// One student's input may be smaller than what another's search found for the same mistake.
	for _, same := range rejected {
		job, err := jobOf(same[0])
		if err == nil && same[0].Explanation != nil {
			err = oracle.Improve(ctx, job, same[0].Result, same[0].Explanation, inputs)
		}
		if err != nil {
			return err
		}
	}
	return failure
}
