package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// An OwnInput is an input that a person chose, with the reference solver's answer to it if there is one.
type OwnInput struct {
	// Notes say why runs are not compared, where that is not plain.
	Notes []string

	engine *engine.Engine
	plan   *plan.Plan
	input  content.Source
	// expected is nil if nothing can tell the answer.
	expected content.Source
}

// NewOwnInput validates an input, and asks the reference solver about it.
func NewOwnInput(
	ctx context.Context, e *engine.Engine, p *course.Problem, plan *plan.Plan, input []byte,
) (*OwnInput, error) {
	own := &OwnInput{engine: e, plan: plan, input: content.Bytes(input)}
	if err := checkCalls(p.Traits.Signature, input); err != nil {
		return nil, err
	}
	if !p.Traits.Searchable {
		return nil, fmt.Errorf("%s takes no input; choose one of its tests with --case", p.Traits.Noun)
	}
	programs := reference.NewPrograms(e, p)
	invalid, err := whyInvalid(ctx, p, programs, input)
	switch {
	case err != nil:
		return nil, err
	case !p.Traits.Records && invalid != "":
		return nil, fmt.Errorf("the input is not valid, and the interactor would read it: %s", invalid)
	case !p.Traits.Records:
		own.expected = content.Bytes(nil)
	case invalid != "":
		own.Notes = append(own.Notes, "The input is not valid, so it has no right answer: "+invalid)
	case !p.Compare.Mode.IsPattern() || p.HasReferee():
		err = own.solve(ctx, p, programs)
	}
	return own, err
}

func whyInvalid(ctx context.Context, p *course.Problem, programs *reference.Programs, input []byte) (string, error) {
	if isPacked(input) {
		return "", nil
	}
	if p.Shape != nil {
		if _, violation := p.Shape.Read(input, nil); violation != nil {
			return violation.Error(), nil //nolint:nilerr // It is the answer, and no failure.
		}
	}
	return programs.AskValidators(ctx, "", content.Bytes(input))
}

func (o *OwnInput) solve(ctx context.Context, p *course.Problem, programs *reference.Programs) error {
	solver, err := programs.Solver(ctx)
	if solver == nil || err != nil {
		return err
	}
	run, err := solver.Answer(ctx, o.input, func(answer content.Source) error {
		expected, err := p.CaseFolder().AsExpected(answer)
		o.expected = content.Bytes(expected)
		return err
	})
	if err == nil && run.Verdict != result.Accepted {
		o.Notes = append(o.Notes,
			"The reference solver fails on this input, so there is nothing to compare with: "+run.Message.English)
	}
	return err
}

// Run runs one submission.
func (o *OwnInput) Run(ctx context.Context, job engine.Job) (result.OwnRun, error) {
	run := result.OwnRun{Submission: job.Submission}
	if job.Unusable != nil {
		run.Verdict = result.CompileError
		run.Message = job.Unusable.Reason
		if job.Unusable.IsUndecided {
			run.Verdict = result.JudgeError
		}
		return run, nil
	}
	job.Check.Transcript = true
	built, err := o.engine.BuildJob(ctx, o.plan.Store, job)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		run.Verdict = result.CompileError
		run.Message = rejection.Message
		run.Detail = &result.Detail{Compiler: rejection.Output}
		run.Detail.MakeValid()
		return run, nil
	}
	if err != nil {
		return run, err
	}
	trial, err := o.try(ctx, built)
	run.Compared = o.expected != nil
	if run.Compared || trial.Verdict != result.Accepted {
		run.Verdict = trial.Verdict
	}
	run.Message = trial.Message
	run.Output = text.Valid(trial.Answer)
	run.CPU = trial.CPU
	run.Memory = trial.Memory
	// What a student prints to standard error is wanted here even if the answer is right.
	run.Detail = cmp.Or(trial.Detail, &result.Detail{Stderr: program.Tail(trial.Stderr, shownSize)})
	run.Detail.MakeValid()
	if err == nil && run.Compared {
		run.Expected, err = casedata.DescribeOutput(o.expected, shownSize)
	}
	return run, err
}

func (o *OwnInput) try(ctx context.Context, built *engine.BuiltJob) (engine.Trial, error) {
	if o.expected != nil {
		return built.Try(ctx, o.input, o.expected)
	}
	return built.Show(ctx, o.input)
}

// checkCalls says why a driver could not read an input. function may be nil.
func checkCalls(function *value.Signature, input []byte) error {
	if function == nil {
		return nil
	}
	_, err := function.ParseCalls(input)
	switch {
	case err == nil:
		return nil
	case function.HasMethods():
		return fmt.Errorf("the input is not a list of calls: %w", err)
	default:
		return fmt.Errorf("the input is not the arguments of %s, as JSON with one to a line: %w", function.Name, err)
	}
}
