// Package explain finds out why a submission fails: the smallest valid input on
// which it does, the line where it crashes, and how its time or memory grows.
//
// An Oracle stands for one problem. It makes valid inputs, in an order that its
// seed fixes, and knows the reference solver's answer to each. Many submissions
// share one, and so meet the same inputs. A Suspect is one submission under examination.
package explain

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Options steer a search.
type Options struct {
	// Budget, if not 0, is the real time that one search may take. It then goes on that long, unless it has an input.
	Budget time.Duration
	Seed   string
	// Against, if not nil, takes the place of the reference solver. It may be too slow for large inputs.
	Against *lang.Source
	// Status is told what is going on. It may be nil.
	Status func(string)
}

// An Oracle is safe for concurrent use.
type Oracle struct {
	Options
	Problem *course.Problem
	// Plan holds the problem's stored cases.
	Plan *plan.Plan

	engine   *engine.Engine
	programs *reference.Programs
	// quickPrograms take the fast path.
	quickPrograms *reference.Programs
	// solver is nil for an interactive problem that has none.
	solver *reference.Solver
	// practice, if not nil, holds the only inputs that there are, with their answers. mistakes came with them.
	practice []*Probe
	mistakes []knownMistake
	// solutions and surveys are those of the staff's solutions, by name.
	solutions program.Memo[*Suspect]
	surveys   program.Memo[survey]

	probes  program.Memo[*Probe]
	batches program.Memo[[]*Probe]
	// shown holds the small inputs that have been shown for earlier submissions, smallest first.
	shown   []*Probe
	showing sync.Mutex
	// slowTests holds the names of the tests that take too long to make again.
	slowTests sync.Map
	// unsolved counts the valid inputs on which the reference solver failed.
	unsolved atomic.Int64
}

// againstLimit is the time that a program of the user's own has to answer an input.
const againstLimit = 2 * time.Second

// An answer is the reference solver's run on a valid input.
type answer struct {
	expected []byte
	run      engine.Trial
}

// errNoSolver says that nothing can tell a new input's answer.
var errNoSolver = errors.New("there is no reference solver to answer new inputs; add one here, such as solution.py, or name one with --against")

// NewOracle builds the reference solver.
func NewOracle(
	ctx context.Context, e *engine.Engine, p *course.Problem, plan *plan.Plan, options Options,
) (*Oracle, error) {
	if !p.Traits.Searchable {
		return nil, p.Manifest().Errorf("%s has no inputs to search, "+
			"so explain and harden do not apply; gavel run shows why each test fails", p.Traits.Noun)
	}
	if options.Status == nil {
		options.Status = func(string) {}
	}
	programs := reference.NewPrograms(e, p)
	o := &Oracle{Options: options, Problem: p, Plan: plan, engine: e, programs: programs, quickPrograms: programs.Quickly()}
	if p.HasPracticeFile() && options.Against == nil {
		return o, o.readPractice()
	}
	options.Status("Building the reference solver")
	var err error
	if options.Against != nil {
		o.solver, err = programs.SolverFrom(ctx, options.Against.Files[0].Name, *options.Against)
	} else {
		o.solver, err = programs.Solver(ctx)
	}
	switch {
	case err != nil:
		return nil, err
	case o.solver == nil && p.Course.Student:
		return nil, errors.New("this problem came with only its samples, so there is nothing to search; " +
			"gavel run shows why a sample fails, and gavel run --input tries an input of your own")
	case o.solver == nil && p.Traits.Records:
		return nil, referenceFolder(p).Errorf("%w", errNoSolver)
	case p.Compare.Mode.IsPattern() && !p.HasReferee():
		return nil, p.Manifest().Errorf("with compare: %s each expected output is written by hand, "+
			"so nothing can tell a new input's answer; use compare: contains or numbers", p.Compare.Mode)
	}
	// No submission's budget should pay for these.
	return o, programs.BuildAll(ctx)
}

func referenceFolder(p *course.Problem) fault.Position {
	return fault.In(p.Course.Show(p.Programs().ReferenceDir()))
}

// answerTo returns nil if a validator rejects the input, or the reference solver fails on it.
func (o *Oracle) answerTo(ctx context.Context, p *Probe) (*answer, error) {
	if o.practice != nil {
		return p.known, nil
	}
	return p.answer.Get("", func() (*answer, error) {
		if isValid, err := validate(ctx, o.programs, p); !isValid {
			return nil, err
		}
		a, err := o.solve(ctx, p, func(solver *engine.BuiltJob) *engine.BuiltJob { return solver })
		if a == nil && err == nil {
			o.unsolved.Add(1)
		}
		return a, err
	})
}

// quickAnswerTo is answerTo on the fast path.
func (o *Oracle) quickAnswerTo(ctx context.Context, p *Probe) (*answer, error) {
	if o.practice != nil {
		return p.known, nil
	}
	return p.quickAnswer.Get("", func() (*answer, error) {
		if isValid, err := validate(ctx, o.quickPrograms, p); !isValid {
			return nil, err
		}
		a, err := o.solve(ctx, p, (*engine.BuiltJob).QuicklyAsSolver)
		if a == nil && err == nil {
			return o.answerTo(ctx, p)
		}
		return a, err
	})
}

func validate(ctx context.Context, programs *reference.Programs, p *Probe) (isValid bool, err error) {
	if isPacked(p.Input) {
		return true, nil
	}
	rejection, err := programs.AskValidators(ctx, "", content.Bytes(p.Input))
	return err == nil && rejection == "", err
}

// solve runs the reference solver in some way. It returns nil if that fails on the input.
func (o *Oracle) solve(ctx context.Context, p *Probe, way func(*engine.BuiltJob) *engine.BuiltJob) (*answer, error) {
	if o.solver == nil {
		return &answer{run: trialWith(result.Accepted)}, nil
	}
	solver := way(o.solver.BuiltJob)
	if o.Against != nil {
		solver = solver.Within(againstLimit)
	}
	input := content.Bytes(p.Input)
	in, err := casedata.ReadInput(input)
	problem, a := o.Problem.With(in.Own), &answer{}
	// What a solver prints is no pattern.
	if err != nil || in.Own.Compare != nil && problem.Compare.Mode.IsPattern() {
		return nil, err
	}
	if !o.Problem.Traits.Records {
		a.run, err = solver.Try(ctx, input, content.Bytes(nil))
	} else {
		a.run, err = solver.Answer(ctx, input, func(output content.Source) (err error) {
			a.expected, err = problem.CaseFolder().AsExpected(output)
			return err
		})
	}
	if err != nil || a.run.Verdict != result.Accepted {
		return nil, err
	}
	return a, nil
}

// remember keeps a small input that gives no secret away, to try it first on later submissions.
func (o *Oracle) remember(f *Failure) {
	if isSmall(f.Probe) && !f.isSecret() && !overLimit(f.Trial.Verdict) {
		o.showing.Lock()
		defer o.showing.Unlock()
		o.shown = sorted(append(o.shown, f.Probe))
	}
}

func (o *Oracle) shownInputs() []*Probe {
	o.showing.Lock()
	defer o.showing.Unlock()
	return slices.Clone(o.shown)
}

// Expected is the reference solver's answer to a probe that some program has failed.
func (o *Oracle) Expected(ctx context.Context, p *Probe) ([]byte, error) {
	a, err := o.answerTo(ctx, p)
	if a == nil {
		return nil, err
	}
	return a.expected, err
}

// checkSteady fails unless a fresh run of the reference solver agrees with its first.
func (o *Oracle) checkSteady(ctx context.Context, p *Probe, a *answer) error {
	if o.solver == nil {
		return nil
	}
	again, err := o.solver.Try(ctx, content.Bytes(p.Input), content.Bytes(a.expected))
	if err != nil || again.Verdict == result.Accepted {
		return err
	}
	return referenceFolder(o.Problem).Errorf(
		"the reference solver does not repeat its own answer (%s), so it can prove nothing wrong; "+
			"mend it, or add a checker. The input:\n%s",
		again.Message, text.Clip(string(p.Input), 400))
}

// Notes say what keeps the oracle from finding more.
func (o *Oracle) Notes() (notes []string) {
	if o.practice != nil {
		return nil
	}
	if o.Problem.Shape == nil {
		source := "its cases only"
		if len(seededTests(o.Problem)) > 0 {
			source = "its cases and its generators, with new seeds"
		}
		notes = append(notes, "The manifest has no input:, so the search had "+source+". "+
			"With a description, gavel would draw the smallest inputs, shrink a failing one, and measure growth.")
	}
	if n := o.unsolved.Load(); n > 0 && o.Against != nil {
		notes = append(notes, o.solver.Name+" failed or was too slow on "+text.Count(n, "valid input")+", which proved nothing.")
	} else if n > 0 {
		notes = append(notes, "The reference solver failed on "+text.Count(n, "valid input")+", "+
			"which proved nothing; it is wrong, or input: allows too much.")
	}
	return notes
}

// Admits reports whether a probe is also valid in the groups that hold a case of that name.
func (o *Oracle) Admits(ctx context.Context, name string, p *Probe) (bool, error) {
	if description := o.Problem.ShapeFor(name); description != nil {
		if _, broken := description.Read(p.Input, nil); broken != nil {
			return false, nil
		}
	}
	rejection, err := o.programs.AskValidators(ctx, name, content.Bytes(p.Input))
	return rejection == "", err
}
