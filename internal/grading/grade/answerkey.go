package grade

import (
	"context"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/explain"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

const (
	// shrinkBudget bounds the search for a smaller input, which is made once for each problem.
	shrinkBudget = 5 * time.Second
	// witnesses is how many of the agreeing programs must agree on that input too.
	witnesses = 3
	// comparedAnswer is how much of an answer is searched for the first difference, and shownInput bounds an item's input.
	comparedAnswer = 64 << 10
	shownInput     = 600
)

// A keyCheck holds one problem's answer key against the class.
type keyCheck struct {
	setup
	problem  *problem
	students intake.Students
	found    findings
}

// checkAnswerKeys lists the cases whose expected outputs the class puts in doubt.
func checkAnswerKeys(
	ctx context.Context, s setup, students intake.Students, class *result.Class,
) (items []result.Attention, err error) {
	for _, p := range s.problems {
		found, err := keyCheck{setup: s, problem: p, students: students, found: s.findingsOn(p)}.run(ctx, class)
		if err != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	return items, nil
}

// run also notes in the class each disagreement that turns out to be a common mistake.
func (k keyCheck) run(ctx context.Context, class *result.Class) (items []result.Attention, err error) {
	results := resultsOf(class, k.problem.ID)
	// A confirmed case may still have kept the class from the cases after it.
	results, err = k.withSkippedCases(ctx, results, ruling.QuestionKey(results, nil))
	if err != nil {
		return nil, err
	}
	open, notes := k.withoutCommonMistakes(ctx, ruling.QuestionKey(results, k.assignment.Confirmed))
	class.Warnings = append(class.Warnings, notes...)
	for i, d := range ruling.Disputes(open) {
		q := d[0]
		item := d.Attention(k.problem.plan.Input(q.Case.Name))
		// These only show the doubt better, so a failure of theirs is not worth the grades.
		if len(q.Agreeing) > 0 && item.Dispute.KeyAnswer == item.Dispute.ClassAnswer {
			_ = k.showWholeAnswers(ctx, q, item.Dispute)
		}
		if len(q.Agreeing) > 0 && i == 0 && k.problem.Shape != nil {
			_ = k.shrink(ctx, q, item.Dispute)
		}
		items = append(items, item)
	}
	return items, ctx.Err()
}

// withSkippedCases runs the programs that question a case on the cases that they skipped after failing it,
// so that every case in doubt is found at once. The class's own results stay as they are.
func (k keyCheck) withSkippedCases(
	ctx context.Context, results []*result.Graded, questions []ruling.Question,
) ([]*result.Graded, error) {
	isAgreeing := map[*result.Graded]bool{}
	for _, q := range questions {
		for _, r := range q.Agreeing {
			isAgreeing[r] = !q.Case.Public || isAgreeing[r]
		}
	}
	var places []int
	var jobs []engine.Job
	for place, r := range results {
		if !isAgreeing[r] || r.First(result.Is(result.Skipped)) == nil {
			continue
		}
		job, err := k.jobOf(k.problem, k.students, r)
		if err != nil {
			return nil, err
		}
		job.Skip = result.SkipAfterCostly
		places = append(places, place)
		jobs = append(jobs, job)
	}
	whole, err := k.engine.JudgeAll(ctx, k.problem.plan.Store, jobs, nil)
	results = slices.Clone(results)
	for i, place := range places {
		// With workers, this machine may lack the toolchain.
		if err == nil && !whole[i].HasJudgeError() {
			fuller := *results[place]
			fuller.Cases = whole[i].Cases
			results[place] = &fuller
		}
	}
	return results, err
}

// answerOf runs a student's program on an input.
func (k keyCheck) answerOf(
	ctx context.Context, r *result.Graded, input, expected content.Source,
) (engine.Trial, error) {
	job, err := k.jobOf(k.problem, k.students, r)
	if err != nil {
		return engine.Trial{}, err
	}
	return k.try(ctx, job, input, expected)
}

func (k keyCheck) try(ctx context.Context, job engine.Job, input, expected content.Source) (engine.Trial, error) {
	built, err := k.engine.BuildJob(ctx, k.problem.plan.Store, job)
	if err != nil {
		return engine.Trial{}, err
	}
	return built.Try(ctx, input, expected)
}

// showWholeAnswers serves a problem with a checker, whose results hold no excerpts.
func (k keyCheck) showWholeAnswers(ctx context.Context, q ruling.Question, dispute *result.KeyDispute) error {
	store := k.problem.plan.Store
	c, _ := k.problem.plan.Case(q.Case.Name)
	trial, err := k.answerOf(ctx, q.Agreeing[0], store.Source(c.Input), store.Source(c.Output))
	if err != nil {
		return err
	}
	expected, err := casedata.DescribeOutput(store.Source(c.Output), comparedAnswer)
	ruling.ShowAnswers(dispute, expected, trial.Answer)
	return err
}

// shrink shows a smaller input, if the agreeing programs agree against the reference solver on that too.
func (k keyCheck) shrink(ctx context.Context, q ruling.Question, dispute *result.KeyDispute) error {
	agreeing := q.Agreeing[:min(len(q.Agreeing), witnesses)]
	subjects := []any{"dispute", q.Case.Name}
	for _, r := range agreeing {
		job, err := k.jobOf(k.problem, k.students, r)
		if err != nil {
			return err
		}
		subjects = append(subjects, judgedAs(job, r.Result))
	}
	found, err := recall(ctx, k.found, subjects, func() (result.Example, error) { return k.smallerInput(ctx, q.Case, agreeing) })
	if found.Input != "" {
		dispute.Input = text.Valid(text.Clip(found.Input, shownInput))
		dispute.Shrunk = true
		ruling.ShowAnswers(dispute, found.Expected, found.Actual)
	}
	return err
}

// smallerInput is zero if the programs agree on no input that is found.
func (k keyCheck) smallerInput(ctx context.Context, c result.Case, agreeing []*result.Graded) (none result.Example, err error) {
	oracle, err := explain.NewOracle(ctx, k.engine, k.problem.Problem, k.problem.plan, explain.Options{Budget: shrinkBudget})
	if err != nil {
		return none, err
	}
	// One program's smallest failing input may show a mistake of its own.
	for _, r := range agreeing {
		job, err := k.jobOf(k.problem, k.students, r)
		if err != nil {
			return none, err
		}
		found, err := oracle.Explain(ctx, job, result.Result{Verdict: result.WrongAnswer, Cases: []result.Case{c}})
		if err != nil || found.Input == "" || found.Command != "" {
			return none, err
		}
		agree, err := k.allGive(ctx, agreeing, found.Example)
		if err != nil {
			return none, err
		}
		if agree {
			return found.Example, nil
		}
	}
	return none, nil
}

// allGive reports whether some programs all give an example's wrong answer.
func (k keyCheck) allGive(ctx context.Context, programs []*result.Graded, example result.Example) (bool, error) {
	for _, r := range programs {
		trial, err := k.answerOf(ctx, r, content.Bytes([]byte(example.Input)), content.Bytes([]byte(example.Expected)))
		isSame := slices.Equal(strings.Fields(trial.Answer), strings.Fields(example.Actual))
		if err != nil || trial.Verdict != result.WrongAnswer || !isSame {
			return false, err
		}
	}
	return true, nil
}
