package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"gavel/internal/base/fault"
	"gavel/internal/explain"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// explainClass gives each rejected result its explanation, if that is wanted,
// and groups the class by the smallest input that they fail.
func explainClass(ctx context.Context, s setup, students intake.Students, grading *result.Grading) error {
	if s.options.Explain == nil {
		return nil
	}
	for _, p := range s.problems {
		found := s.findingsOn(p)
		err := explainProblem(ctx, s, p, found, students, rejectedPrograms(grading.Class.Results, p.ID))
		err = cmp.Or(err, markFragile(ctx, s, p, found, students, grading.Class))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// No explanation is worth the grades.
		if err != nil {
			grading.Sources = append(grading.Sources, fmt.Sprintf("Not all of %s could be explained: %v", p.ID, err))
		}
	}
	grading.Class.FindMistakes()
	return nil
}

// copies are the results of students who handed in the same files. They share one explanation.
type copies []*result.Graded

func rejectedPrograms(results []result.Graded, problem string) (programs []copies) {
	places := map[string]int{}
	for i := range results {
		r := &results[i]
		if r.Problem != problem || !r.Verdict.Rejects() || r.Verdict == result.CompileError {
			continue
		}
		place, known := places[r.SourceHash]
		if !known {
			place = len(programs)
			places[r.SourceHash] = place
			programs = append(programs, nil)
		}
		programs[place] = append(programs[place], r)
	}
	return programs
}

func explainProblem(ctx context.Context, s setup, p *problem, found findings, students intake.Students, programs []copies) error {
	// A unit test gives its own account of a failure.
	if p.Traits.ListsTests {
		for _, r := range slices.Concat(programs...) {
			if failed := r.First(result.Verdict.Rejects); failed != nil {
				r.FailedTest = failed.Name
			}
		}
	}
	if len(programs) == 0 || !p.Traits.Searchable {
		return nil
	}
	options := *s.options.Explain
	oracle := sync.OnceValues(func() (*explain.Oracle, error) { return explain.NewOracle(ctx, s.engine, p.Problem, p.plan, options) })
	// explainBy gives some copies the explanation that a search makes, unless that is stored.
	explainBy := func(same copies, about any, search func(*explain.Oracle, engine.Job) (*result.Explanation, error)) error {
		r := same[0]
		job, err := s.jobOf(p, students, r)
		if err != nil {
			return err
		}
		subjects := []any{"explanation", judgedAs(job, r.Result), options.Seed, options.Budget, about}
		explanation, err := recall(ctx, found, subjects, func() (*result.Explanation, error) {
			o, err := oracle()
			if err != nil {
				return nil, err
			}
			return search(o, job)
		})
		for i := 0; err == nil && i < len(same); i++ {
			same[i].Explanation = explanation
		}
		return err
	}
	s.options.Progress(len(programs), 0)
	var machineErr error
	for _, same := range programs {
		err := explainBy(same, nil, func(o *explain.Oracle, job engine.Job) (*result.Explanation, error) {
			return o.Explain(ctx, job, same[0].Result)
		})
		s.options.Progress(0, 1)
		if fault.IsMachine(err) {
			machineErr = err
		} else if err != nil {
			return err
		}
	}
	// One student's input may be smaller than what another's search found for the same mistake.
	inputs := failingInputs(programs)
	for _, same := range programs {
		first := same[0].Explanation
		if first == nil {
			continue
		}
		err := explainBy(same, []any{first, inputs}, func(o *explain.Oracle, job engine.Job) (*result.Explanation, error) {
			return first, o.Improve(ctx, job, same[0].Result, first, inputs)
		})
		if err != nil {
			return err
		}
	}
	return machineErr
}

// failingInputs lists the inputs that were found, and that any student may see.
func failingInputs(programs []copies) (inputs []string) {
	for _, same := range programs {
		e := same[0].Explanation
		if e != nil && e.Input != "" && !e.Secret && !e.Described && !slices.Contains(inputs, e.Input) {
			inputs = append(inputs, e.Input)
		}
	}
	return inputs
}
