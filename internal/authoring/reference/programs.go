// Package reference builds and runs a problem's own programs: its solver, generators and validators.
package reference

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/course/stored"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Programs builds a problem's generators, validators and reference solver when
// they are first needed, and runs them. It is safe for concurrent use.
type Programs struct {
	Engine  *engine.Engine
	Problem *course.Problem
	helpers program.Memo[builtHelper]
	solver  program.Memo[*Solver]
	// quick puts the validators on the engine's fast path.
	quick bool
}

// NewPrograms builds nothing yet.
func NewPrograms(e *engine.Engine, p *course.Problem) *Programs {
	return &Programs{Engine: e, Problem: p}
}

// Quickly is the same programs for a search, whose validators take the engine's fast path.
func (r *Programs) Quickly() *Programs {
	return &Programs{Engine: r.Engine, Problem: r.Problem, quick: true}
}

type builtHelper struct {
	runner.Helper
	built *program.Program
}

func (r *Programs) helper(ctx context.Context, h kind.Helper) (builtHelper, error) {
	b, err := r.helpers.Get(content.Key(h.Program, r.Problem.Programs().DataNamedBy(h)), func() (b builtHelper, err error) {
		if b.Helper, err = plan.Helper(r.Problem, h); err == nil {
			b.built, err = r.Engine.Build(ctx, b.Program)
		}
		return b, r.blame(path.Join(r.Problem.Dir(), h.Program), err)
	})
	b.Args = h.Args
	return b, err
}

// BuildAll builds the generators and validators now.
func (r *Programs) BuildAll(ctx context.Context) error {
	for _, h := range r.Problem.Helpers() {
		if _, err := r.helper(ctx, h); err != nil {
			return err
		}
	}
	return nil
}

// blame makes a compile error a mistake in one of the course's files.
func (r *Programs) blame(file string, err error) error {
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		return fault.In(r.Problem.Course.Show(file)).Errorf("%s", rejection.Error())
	}
	return err
}

// RunGenerator runs a test's generator for the case of that name, and passes what it printed to use.
// It returns the CPU time that this took.
func (r *Programs) RunGenerator(
	ctx context.Context, test *course.Test, name string, seed shape.Seed, use func(content.Source) error,
) (used time.Duration, err error) {
	generator, err := r.helper(ctx, *test.Generator)
	if err != nil {
		return 0, err
	}
	generator.Args = GeneratorArgs(test, seed)
	keep := func(run engine.HelperRun, output content.Source) error {
		used = run.CPU.Duration()
		if run.Verdict != result.Accepted {
			return test.Position.Errorf("%s failed on case %s: %s", generator.Name, name, DescribeFailure(run.Case))
		}
		return use(output)
	}
	err = r.Engine.RunHelper(ctx, generator.Helper, generator.built, content.Bytes(nil), keep)
	return used, err
}

// GeneratorArgs are the arguments of a test's generator, with the seed filled in.
func GeneratorArgs(test *course.Test, seed shape.Seed) (args []string) {
	// The seed fits a signed 32-bit number, which every language can read.
	digits := strconv.FormatUint(uint64(seed)>>33, 10)
	for _, arg := range test.Generator.Args {
		args = append(args, strings.ReplaceAll(arg, course.SeedWord, digits))
	}
	return args
}

// AskValidators says how the first validator that rejects an input does so, or
// returns "". The case's name decides which groups' validators take part.
func (r *Programs) AskValidators(ctx context.Context, name string, input content.Source) (rejection string, err error) {
	for _, named := range r.Problem.ValidatorsFor(name) {
		validator, err := r.helper(ctx, named)
		if err != nil {
			return "", err
		}
		validator.Quick = r.quick
		judge := func(run engine.HelperRun, output content.Source) error {
			if run.ExitCode != 0 && run.ExitCode != runner.ICPCAccept {
				printed, _ := output.ReadAll()
				said := DescribeFailure(run.Case) + "\n" + text.Clip(string(printed), 600)
				rejection = validator.Name + " rejects it: " + strings.TrimSpace(said)
			}
			return nil
		}
		err = r.Engine.RunHelper(ctx, validator.Helper, validator.built, input, judge)
		if err != nil || rejection != "" {
			return rejection, err
		}
	}
	return "", nil
}

// Solver is the reference solver, built, with room beyond the problem's limits.
type Solver struct {
	*engine.BuiltJob
	Name, Path string
	Key        stored.SolverKey
}

// Solver returns nil if the problem has no reference solver.
func (r *Programs) Solver(ctx context.Context) (*Solver, error) {
	return r.solver.Get("", func() (*Solver, error) {
		p := r.Problem
		solver, err := p.Programs().Solver()
		if solver == nil {
			return nil, err
		}
		source, err := p.Programs().Load(solver.Path)
		if err != nil {
			return nil, err
		}
		return r.SolverFrom(ctx, solver.Path, source)
	})
}

// SolverFrom builds any program as a solver. name is its path, for messages.
func (r *Programs) SolverFrom(ctx context.Context, name string, source lang.Source) (*Solver, error) {
	p := r.Problem
	plan, err := plan.WithoutCases(p, plan.Selection{})
	if err != nil {
		return nil, err
	}
	// What gen makes must not depend on the machine's speed. It is verify that holds the solver to the limits.
	job := plan.Job(path.Base(name), source)
	job.Limits.CPU = max(job.Limits.CPU, p.Course.Limits.HelperTime)
	job.Limits.Memory = max(job.Limits.Memory, p.Course.Limits.HelperMemory)
	built, err := r.Engine.BuildJob(ctx, plan.Store, job)
	return &Solver{BuiltJob: built, Name: path.Base(name), Path: name, Key: newSolverKey(p, source)}, r.blame(name, err)
}

// DescribeFailure says how a run of one of the course's own programs failed.
func DescribeFailure(c result.Case) string {
	message := c.Message.English
	if d := c.Detail; d != nil {
		if d.Expected != "" || d.Actual != "" {
			message += fmt.Sprintf(": the file has %q, and it gives %q", d.Expected, d.Actual)
		}
		for _, said := range []string{d.Test, d.Checker, program.Tail(d.Stderr, 600)} {
			message = strings.TrimSpace(message + "\n" + said)
		}
	}
	return message
}
