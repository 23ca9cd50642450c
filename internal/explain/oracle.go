// Package explain finds out why a submission fails: the smallest valid input on
// which it does, the line where it crashes, and how its time or memory grows.
//
// An Oracle stands for one problem. It makes valid inputs, in an order that its
// seed fixes, and knows the reference solver's answer to each. Many submissions
// share one, and so meet the same inputs. A Suspect is one submission under examination.
package explain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gavel/internal/author"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/plan"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/shape"
	"gavel/internal/text"
)

// DefaultBudget is how long one submission is searched.
const DefaultBudget = 10 * time.Second

// Options steer a search.
type Options struct {
	Budget time.Duration
	Seed   string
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
	programs *author.Programs
	// solver is nil for an interactive problem that has none.
	solver  *author.Solver
	probes  program.Memo[*Probe]
	batches program.Memo[[]*Probe]
	// slow holds the names of the tests that take too long to make again.
	slow sync.Map
	// unsolved counts the valid inputs on which the reference solver failed.
	unsolved atomic.Int64
}

// A Probe is an input.
type Probe struct {
	Input []byte
	Size  shape.Size
	// secret is the length of the secret case that it was cut from, if it was.
	secret int
	answer program.Memo[*answer]
}

// An answer is the reference solver's run on a valid input.
type answer struct {
	expected []byte
	run      engine.Trial
}

// errNoSolver says that nothing can tell a new input's answer.
var errNoSolver = errors.New("there is no reference solver to answer new inputs; add one here, such as solution.py")

// NewOracle builds the reference solver.
func NewOracle(ctx context.Context, e *engine.Engine, p *course.Problem, plan *plan.Plan, options Options) (o *Oracle, err error) {
	if options.Status == nil {
		options.Status = func(string) {}
	}
	o = &Oracle{Options: options, Problem: p, Plan: plan, engine: e, programs: author.NewPrograms(e, p)}
	options.Status("Building the reference solver")
	if o.solver, err = o.programs.Solver(ctx); err == nil && o.solver == nil && p.Interactor == nil {
		err = fault.In(p.Course.Show(p.ReferenceDir())).Errorf("%w", errNoSolver)
	}
	if err == nil {
		// No submission's budget should pay for these.
		err = o.programs.BuildAll(ctx)
	}
	return o, err
}

// rememberedSize is the length up to which the oracle keeps every input that it meets.
const rememberedSize = 4 << 10

func (o *Oracle) newProbe(input []byte, size shape.Size) *Probe {
	probe := &Probe{Input: input, Size: size}
	if len(input) <= rememberedSize {
		probe, _ = o.probes.Get(content.Digest(input), func() (*Probe, error) { return probe, nil })
	}
	return probe
}

func (o *Oracle) written(input shape.Input) *Probe {
	return o.newProbe(o.Problem.Shape.Write(input), o.Problem.Shape.Size(input))
}

// Read makes a probe of an input's text. It returns nil if that breaks the description.
func (o *Oracle) Read(input []byte) *Probe {
	if o.Problem.Shape == nil {
		return o.newProbe(input, shape.Size{Count: int64(len(input)), Unit: "byte"})
	}
	values, err := o.Problem.Shape.Read(input, nil)
	if err != nil {
		return nil
	}
	return o.newProbe(input, o.Problem.Shape.Size(values))
}

// Compare orders probes from the smallest.
func (p *Probe) Compare(other *Probe) int {
	if p.Size.Count != other.Size.Count {
		return map[bool]int{true: -1, false: 1}[p.Size.Count < other.Size.Count]
	}
	if len(p.Input) != len(other.Input) {
		return len(p.Input) - len(other.Input)
	}
	return bytes.Compare(p.Input, other.Input)
}

// answerTo returns nil if a validator rejects the input, or the reference solver fails on it.
func (o *Oracle) answerTo(ctx context.Context, p *Probe) (*answer, error) {
	return p.answer.Get("", func() (*answer, error) {
		if rejection, err := o.programs.AskValidators(ctx, "", content.Bytes(p.Input)); err != nil || rejection != "" {
			return nil, err
		}
		return o.solve(ctx, p)
	})
}

func (o *Oracle) solve(ctx context.Context, p *Probe) (a *answer, err error) {
	a = &answer{run: engine.Trial{Case: result.Case{Verdict: result.Accepted}}}
	switch {
	case o.solver == nil:
	case o.Problem.Interactor != nil:
		a.run, err = o.solver.Try(ctx, content.Bytes(p.Input), content.Bytes(nil))
	default:
		a.run, err = o.solver.Answer(ctx, content.Bytes(p.Input), func(output content.Source) error {
			var tidy bytes.Buffer
			raw := output.Open()
			defer raw.Close()
			err := o.Problem.Course.Encoding.Tidy(&tidy, raw, o.Problem.Tidiness(false))
			a.expected = tidy.Bytes()
			return err
		})
	}
	if err == nil && a.run.Verdict != result.Accepted {
		o.unsolved.Add(1)
		a = nil
	}
	return a, err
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
	if err == nil && again.Verdict != result.Accepted {
		return fault.In(o.Problem.Course.Show(o.Problem.ReferenceDir())).Errorf(
			"the reference solver does not repeat its own answer (%s), so it can prove nothing wrong; mend it, or add a checker. The input:\n%s", again.Message, text.Clip(string(p.Input), 400))
	}
	return err
}

// Notes say what keeps the oracle from finding more.
func (o *Oracle) Notes() (notes []string) {
	if o.Problem.Shape == nil {
		source := "its cases only"
		if len(o.seededTests()) > 0 {
			source = "its cases and its generators, with new seeds"
		}
		notes = append(notes, fmt.Sprintf("The manifest has no input:, so the search had %s. With a description, gavel would draw the smallest inputs, shrink a failing one, and measure growth.", source))
	}
	if n := o.unsolved.Load(); n > 0 {
		notes = append(notes, fmt.Sprintf("The reference solver failed on %s, which proved nothing; it is wrong, or input: allows too much.", text.Count(n, "valid input")))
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

func seeded(test course.Test) bool {
	return test.Generator == nil || strings.Contains(strings.Join(test.Generator.Args, " "), course.SeedWord)
}
