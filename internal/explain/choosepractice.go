package explain

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/base/version"
	"gavel/internal/course"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang/mutant"
	"gavel/internal/report/result"

	"golang.org/x/sync/errgroup"
)

const (
	// Every set of practice cases starts with usualSmall small inputs and usualLarge large ones.
	usualSmall = 500
	usualLarge = 3
	// largestPractice bounds one input.
	largestPractice = 8 << 20
	// So many of the solver's mutants are each tried on up to mutantInputs small inputs, within mutantAllowance.
	mutantAllowance = 3 * time.Second
	practiceMutants = 16
	mutantInputs    = 800
)

// ErrNoPractice says that a problem has no way to make new inputs, or to answer them.
var ErrNoPractice = errors.New("it gets no practice cases, which need a reference solver, " +
	"and an input with some hundreds of small forms or a generator with $seed")

// Practice is what was chosen for a problem.
type Practice struct {
	// File is for the student's repository.
	File  []byte
	Cases int
	// Passing names the wrong solutions that no practice case stops.
	Passing []string
}

// Warning tells the staff of the solutions that pass.
func (p Practice) Warning() string {
	return "no practice case stops " + text.List(p.Passing) + "; add a sample that does, or a tests entry that draws such inputs at random"
}

// A chooser picks a problem's practice cases.
type chooser struct {
	*Oracle
	// small and large are the inputs to choose from. None is a case of the problem.
	small, large []*Probe
	isCase       map[content.Digest]bool
	chosen       []*Probe
	all          []course.Solution
}

// ChoosePractice makes a problem's practice cases. With onlyPassing it finds no more than Practice.Passing.
func ChoosePractice(ctx context.Context, e *engine.Engine, p *course.Problem, onlyPassing bool, status func(string)) (Practice, error) {
	var practice Practice
	solver, err := p.Programs().Solver()
	if err != nil {
		return practice, err
	}
	if solver == nil || p.Compare.Mode.IsPattern() || p.Shape == nil && len(seededTests(p)) == 0 {
		return practice, ErrNoPractice
	}
	plan, err := plan.New(p, plan.Selection{})
	if err != nil {
		return practice, err
	}
	// Nothing of the course's seed can be worked out from this one.
	seed := string(content.Key("practice", p.Course.Seed, p.ID))
	c := &chooser{isCase: map[content.Digest]bool{}}
	if c.all, err = p.Programs().Solutions(); err != nil {
		return practice, err
	}
	log := e.CachedLog(cache.Cases, practiceKey(p, plan, c.all, seed))
	if log.Get(content.Key(false), &practice) || log.Get(content.Key(onlyPassing), &practice) {
		return practice, nil
	}
	if c.Oracle, err = NewOracle(ctx, e, p, plan, Options{Seed: seed, Status: status}); err != nil {
		return practice, err
	}
	if err := c.gather(ctx); err != nil {
		return practice, err
	}
	if practice.Passing, err = c.stopWrongSolutions(ctx, onlyPassing); err == nil && !onlyPassing {
		err = c.finish(ctx, &practice)
	}
	if err == nil {
		log.Put(content.Key(onlyPassing), practice)
	}
	return practice, err
}

func practiceKey(p *course.Problem, plan *plan.Plan, solutions []course.Solution, seed string) content.Digest {
	parts := []any{"practice", version.Exact(), seed, p.Document.Canonical()}
	for _, s := range solutions {
		source, _ := p.Programs().Load(s.Path) // Building it reports the error.
		if source.Language != nil {
			parts = append(parts, s, plan.Job(s.Name, source))
		}
	}
	for _, helper := range p.Helpers() {
		source, _ := p.Programs().Load(path.Join(p.Dir(), helper.Program)) // Building it reports the error.
		parts = append(parts, source.Files)
	}
	return content.Key(parts...)
}

// isNew is false for an input that is a case, or that is too large to hand out.
func (c *chooser) isNew(p *Probe) bool {
	digest, _ := content.Bytes(p.Input).Digest() // Bytes can always be read.
	return !c.isCase[digest] && len(p.Input) <= largestPractice
}

func (c *chooser) gather(ctx context.Context) (err error) {
	c.Status("Drawing practice cases")
	for _, stored := range c.Plan.Cases() {
		c.isCase[stored.Input] = true
		// A hint needs the wrong solutions' answers to the input that is shown, which may be a sample.
		if stored.Public {
			sample, err := c.stored(stored.Name)
			if err != nil {
				return err
			}
			c.chosen = append(c.chosen, sample)
		}
	}
	if c.small, err = c.smallInputs(ctx, usualSmall); err != nil {
		return err
	}
	// Where every input can be drawn, those that are left out would be the secret cases.
	if c.Problem.Shape != nil && len(c.small) < usualSmall/2 {
		return ErrNoPractice
	}
	c.small = pick.Filter(c.small, c.isNew)
	c.chosen = sorted(append(c.chosen, c.small...))
	return nil
}

// moreSmall is a longer list of small inputs, which are drawn only when they are needed.
func (c *chooser) moreSmall(ctx context.Context, most int) ([]*Probe, error) {
	probes, err := c.smallInputs(ctx, most)
	return pick.Filter(probes, c.isNew), err
}

// largeInputs are those of the problem's own tests with new seeds, and the description's, from the largest.
func (c *chooser) largeInputs(ctx context.Context) ([]*Probe, error) {
	if c.large != nil {
		return c.large, nil
	}
	tests := seededTests(c.Problem)
	if c.Problem.Shape != nil {
		for _, recipe := range c.Problem.Shape.Large() {
			tests = append(tests, course.Test{Recipe: recipe})
			// The largest of some kind may be a case already, or more than the limits were set for.
			if recipe.SizeWidth *= 2; recipe.SizeWidth > 0 {
				tests = append(tests, course.Test{Recipe: recipe})
			}
		}
	}
	all := []*Probe{}
	for i, test := range tests {
		probe, err := c.makeInput(ctx, test, c.seed("large", i))
		if err != nil {
			return nil, err
		}
		// An extreme that leaves nothing to chance is a case already, so it is drawn at half the size.
		if probe != nil && test.Generator == nil && !c.isNew(probe) {
			test.Recipe.SizeWidth = uint64(probe.Size.Count / 2)
			probe = c.draw(ctx, test.Recipe, c.seed("large", i))
		}
		if probe != nil && !isSmall(probe) && c.isNew(probe) {
			all = append(all, probe)
		}
	}
	c.large = sorted(all)
	slices.Reverse(c.large)
	return c.large, nil
}

func mustPass(s course.Solution) bool { return slices.Contains(s.Verdicts, result.Accepted) }

// stopWrongSolutions chooses inputs that each wrong solution fails, and names those for which there is none.
func (c *chooser) stopWrongSolutions(ctx context.Context, onlyPassing bool) (passing []string, err error) {
	for _, solution := range slices.DeleteFunc(slices.Clone(c.all), mustPass) {
		c.Status("Choosing practice cases that stop " + solution.Name)
		wrong, err := c.solutionAsSuspect(ctx, solution)
		if err != nil {
			return nil, err
		}
		wrong.Slow = true
		failsSample := c.failsSmallCase(ctx, wrong, true)
		if failsSample && (solution.Hint == "" || onlyPassing) {
			continue
		}
		most := 1
		if solution.Hint != "" && !onlyPassing {
			most = mostWitnesses
		}
		ways := []func(context.Context, *Suspect, int) ([]*Probe, error){c.failedSmall, c.failedLarge}
		if overLimit(solution.Verdicts[0]) || !failsSample && !c.failsSmallCase(ctx, wrong, false) {
			slices.Reverse(ways)
		}
		var failed []*Probe
		for _, way := range ways {
			if failed == nil && err == nil {
				failed, err = way(ctx, wrong, most)
			}
		}
		if err != nil {
			return nil, err
		}
		if c.chosen = append(c.chosen, failed...); failed == nil && !failsSample {
			passing = append(passing, solution.Name)
		}
	}
	return passing, nil
}

// failsSmallCase tries the small samples, or the small secret cases.
func (c *chooser) failsSmallCase(ctx context.Context, s *Suspect, isPublic bool) bool {
	return slices.ContainsFunc(c.Plan.Cases(), func(stored engine.Case) bool {
		if stored.Public != isPublic {
			return false
		}
		on, err := storedExample(c.Plan.Store, stored)
		return err == nil && on.isSmall() && try(ctx, s.built, on).Verdict.Rejects()
	})
}

// failedSmall lists some small inputs that a program fails, each also as small as it can be made.
func (c *chooser) failedSmall(ctx context.Context, s *Suspect, most int) ([]*Probe, error) {
	failed, err := s.witnesses(ctx, c.small, most, witnessAllowance)
	if len(failed) == most || err != nil {
		return failed, err
	}
	pool, err := c.moreSmall(ctx, witnessInputs)
	if err != nil {
		return nil, err
	}
	if failed, err = s.witnesses(ctx, pool, most, witnessAllowance); err != nil || most == 1 {
		return failed, err
	}
	defer s.allow(witnessAllowance)()
	for _, p := range failed[:min(len(failed), 2)] {
		verdict, _ := s.quickVerdict(ctx, p) // It is remembered.
		if shrunk, _ := s.shrink(ctx, suspectedFailure(p, verdict)); shrunk != nil && c.isNew(shrunk.Probe) {
			failed = append(failed, shrunk.Probe)
		}
	}
	return failed, ctx.Err()
}

// failedLarge finds a large input that a program fails, and that is fair. Those that were chosen already come first.
func (c *chooser) failedLarge(ctx context.Context, s *Suspect, _ int) ([]*Probe, error) {
	large, err := c.largeInputs(ctx)
	if err != nil {
		return nil, err
	}
	isChosen := func(p *Probe) bool { return slices.Contains(c.chosen, p) }
	for _, p := range slices.Concat(pick.Filter(large, isChosen), slices.DeleteFunc(slices.Clone(large), isChosen)) {
		trial, err := s.run(ctx, s.built, p)
		if err != nil {
			return nil, err
		}
		if trial.Verdict.Rejects() && !trial.NearLimit && (isChosen(p) || c.isFair(ctx, p)) {
			return []*Probe{p}, nil
		}
	}
	return nil, nil
}

// isFair reports whether every right solution passes an input, and not just barely.
func (c *chooser) isFair(ctx context.Context, p *Probe) bool {
	return !slices.ContainsFunc(pick.Filter(c.all, mustPass), func(solution course.Solution) bool {
		right, err := c.solutionAsSuspect(ctx, solution)
		if err != nil {
			return true
		}
		trial, err := right.run(ctx, right.built, p)
		return err != nil || trial.Verdict != result.Accepted || trial.NearLimit
	})
}

// stopMutants chooses an input for each of some small changes to the solver that the chosen ones let pass.
func (c *chooser) stopMutants(ctx context.Context) error {
	c.Status("Choosing practice cases that stop changes to the solver")
	source, err := c.Problem.Programs().Load(c.solver.Path)
	if err != nil {
		return err
	}
	pool, err := c.moreSmall(ctx, mutantInputs)
	if err != nil {
		return err
	}
	changes := mutant.Changes(source)
	rank := func(m mutant.Change) content.Digest { return content.Key(c.Seed, m) }
	slices.SortFunc(changes, func(a, b mutant.Change) int { return cmp.Compare(rank(a), rank(b)) })
	// A change that makes it loop for ever must not take long to tell.
	startsAtOnce := result.Result{Verdict: result.Accepted, Cases: []result.Case{{CPU: new(result.InMillis(time.Millisecond))}}}
	for _, change := range changes[:min(len(changes), practiceMutants)] {
		changed, err := c.Suspect(ctx, c.Plan.Job(c.solver.Name, change.Apply(source)), startsAtOnce)
		if err != nil {
			continue // It does not compile.
		}
		failed, err := changed.witnesses(ctx, slices.Concat(smallOnes(c.chosen), pool), 1, mutantAllowance)
		if err != nil {
			return err
		}
		c.chosen = append(c.chosen, failed...)
	}
	return ctx.Err()
}

// finish adds the mutants' inputs and the usual large ones, and writes all with their answers.
func (c *chooser) finish(ctx context.Context, into *Practice) error {
	if err := c.stopMutants(ctx); err != nil {
		return err
	}
	large, err := c.largeInputs(ctx)
	if err != nil {
		return err
	}
	c.chosen = sorted(c.chosen)
	for _, p := range large[:min(len(large), 2*usualLarge)] {
		if len(c.chosen)-len(smallOnes(c.chosen)) < usualLarge && !slices.Contains(c.chosen, p) && c.isFair(ctx, p) {
			c.chosen = append(c.chosen, p)
		}
	}
	c.Status("Answering the practice cases")
	file := practiceFile{Format: practiceFormat}
	answered, err := c.answered(ctx, sorted(c.chosen))
	if err != nil {
		return err
	}
	for _, p := range answered {
		expected, _ := c.Expected(ctx, p) // It is remembered.
		file.Cases = append(file.Cases, practiceCase{Input: p.Input, Expected: expected, Size: p.Size.Count, Unit: p.Size.Unit})
	}
	if file.Mistakes, err = c.mistakesOn(ctx, answered); err != nil {
		return err
	}
	into.Cases = len(answered)
	into.File, err = file.encode()
	return err
}

// answered leaves out the probes that a validator rejects, or that the solver fails.
func (c *chooser) answered(ctx context.Context, probes []*Probe) ([]*Probe, error) {
	var solving errgroup.Group
	solving.SetLimit(c.engine.Jobs())
	answered := make([]*Probe, len(probes))
	for i, p := range probes {
		solving.Go(func() error {
			a, err := c.answerTo(ctx, p)
			if a != nil {
				answered[i] = p
			}
			return err
		})
	}
	err := solving.Wait()
	return sorted(answered), err
}

func (c *chooser) mistakesOn(ctx context.Context, probes []*Probe) (mistakes []practiceMistake, err error) {
	for _, solution := range pick.Filter(c.all, func(s course.Solution) bool { return s.Hint != "" }) {
		wrong, err := c.solutionAsSuspect(ctx, solution)
		if err != nil {
			return nil, err
		}
		if _, err := wrong.runUntil(ctx, probes, func(*Probe, result.Verdict) bool { return false }); err != nil {
			return nil, err
		}
		m := practiceMistake{Hint: solution.Hint}
		for _, p := range probes {
			m.Answers = append(m.Answers, wrong.answers[p.key()])
		}
		mistakes = append(mistakes, m)
	}
	return mistakes, nil
}
