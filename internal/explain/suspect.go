package explain

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"gavel/internal/content"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/shape"
)

// A Suspect is a submission that is being tried on new inputs.
type Suspect struct {
	// Slow lets a large input count against it for time or memory. Otherwise only
	// a small one does, since a right program may be near its limits on a large one.
	Slow bool

	oracle *Oracle
	job    engine.Job
	built  *engine.BuiltJob
	// judged is its verdict on the stored cases.
	judged result.Verdict

	mu sync.Mutex
	// patience is how long a small input may take before it is suspected to take for ever.
	patience time.Duration
	verdicts map[content.Digest]result.Verdict
	tried    result.Tried
	unsteady bool
	// passes holds what the small inputs that it passed took.
	passes []engine.Trial
}

// A Failure is an input that a suspect fails.
type Failure struct {
	*Probe
	Trial engine.Trial
	// secret is the length of the secret case that it comes from, if it does.
	secret int
	// minimal says that no smaller version of it fails.
	minimal bool
}

// basePatience is ample for any program on a small input, once it has started.
const basePatience = 200 * time.Millisecond

// Suspect builds a job's program. judged is its result on the stored cases, which shows how long it takes to start.
func (o *Oracle) Suspect(ctx context.Context, job engine.Job, judged result.Result) (*Suspect, error) {
	job.Check.Transcript = true
	built, err := o.engine.BuildJob(ctx, o.Plan.Store, job)
	s := &Suspect{oracle: o, job: job, built: built, judged: judged.Verdict, verdicts: map[content.Digest]result.Verdict{}}
	s.patience = 3 * basePatience
	for _, c := range judged.Cases {
		if c.CPU != nil && c.Verdict != result.TimeLimit {
			s.patience = min(s.patience, basePatience+3*c.CPU.Duration())
		}
	}
	return s, err
}

func small(p *Probe) bool { return len(p.Input) <= rememberedSize }

func overLimit(v result.Verdict) bool { return v == result.TimeLimit || v == result.MemoryLimit }

// run judges an built on a probe. The verdict is SKIP if the probe is not valid.
func (s *Suspect) run(ctx context.Context, built *engine.BuiltJob, p *Probe) (engine.Trial, error) {
	a, err := s.oracle.answerTo(ctx, p)
	if a == nil {
		return engine.Trial{Case: result.Case{Verdict: result.Skipped}}, err
	}
	trial, err := built.Try(ctx, content.Bytes(p.Input), content.Bytes(a.expected))
	if err == nil && trial.Verdict == result.JudgeError {
		err = fault.Machine(errors.New(trial.Message))
	}
	return trial, err
}

// glance is the verdict of a quick run, which is remembered. A TLE is only a suspicion.
func (s *Suspect) glance(ctx context.Context, p *Probe) (result.Verdict, error) {
	key := content.Key(p.Input)
	s.mu.Lock()
	verdict, known := s.verdicts[key]
	built := s.built
	if small(p) {
		built = built.Within(s.patience)
	}
	s.mu.Unlock()
	if known {
		return verdict, nil
	}
	trial, err := s.run(ctx, built, p)
	if err != nil {
		return result.Skipped, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.verdicts[key] = trial.Verdict; trial.Verdict != result.Skipped {
		s.tried.Inputs++
		s.tried.Largest, s.tried.Unit = max(s.tried.Largest, p.Size.Count), p.Size.Unit
	}
	if trial.Verdict == result.Accepted && small(p) {
		s.passes = append(s.passes, engine.Trial{Case: result.Case{Memory: trial.Memory}, Used: trial.Used})
	}
	return trial.Verdict, nil
}

// firstFailure is the first of some probes that the suspect seems to fail, or nil. It does not depend on --jobs.
func (s *Suspect) firstFailure(ctx context.Context, probes []*Probe) (*Failure, error) {
	verdicts := make([]result.Verdict, len(probes))
	counts := func(i int) bool {
		return verdicts[i] != "" && verdicts[i].Rejects() && (!overLimit(verdicts[i]) || small(probes[i]) || s.Slow)
	}
	more, enough := context.WithCancel(ctx)
	defer enough()
	var running errgroup.Group
	running.SetLimit(s.oracle.engine.Jobs())
	for i := 0; i < len(probes) && more.Err() == nil; i++ {
		running.Go(func() (err error) {
			if verdicts[i], err = s.glance(ctx, probes[i]); err != nil || counts(i) {
				enough()
			}
			return err
		})
	}
	err := running.Wait()
	for i, p := range probes {
		if counts(i) {
			return &Failure{Probe: p, Trial: engine.Trial{Case: result.Case{Verdict: verdicts[i]}}, secret: p.secret}, nil
		}
	}
	return nil, err
}

// Fails returns the suspect's confirmed failure on a probe, or nil.
func (s *Suspect) Fails(ctx context.Context, p *Probe) (*Failure, error) {
	found, err := s.firstFailure(ctx, []*Probe{p})
	if found == nil {
		return nil, err
	}
	return s.confirm(ctx, found)
}

// shrink makes a failure as small as it can until ctx ends, with the same verdict.
func (s *Suspect) shrink(ctx context.Context, f *Failure) (*Failure, error) {
	description := s.oracle.Problem.Shape
	if description == nil || overLimit(f.Trial.Verdict) && !small(f.Probe) {
		return f, nil
	}
	values, err := description.Read(f.Input, nil)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	best := *f
	description.Shrink(ctx, values, func(smaller shape.Input) bool {
		probe := s.oracle.written(smaller)
		verdict, err := s.glance(ctx, probe)
		if err != nil {
			stop(err)
		}
		if verdict == f.Trial.Verdict {
			best.Probe = probe
		}
		return verdict == f.Trial.Verdict
	})
	best.minimal = ctx.Err() == nil
	return &best, context.Cause(ctx)
}

const (
	// confirmations is how often a small failure is run afresh, to see whether it is always the same.
	confirmations = 3
	// retries is how often a failure that did not come back is waited for.
	retries = 12
)

// confirm runs the suspect and the reference solver afresh, under the problem's own limits. It returns nil unless the suspect fails again.
func (s *Suspect) confirm(ctx context.Context, f *Failure) (confirmed *Failure, err error) {
	var first engine.Trial
	for try := 0; try < retries && (confirmed == nil || try < confirmations && small(f.Probe)); try++ {
		trial, err := s.run(ctx, s.built, f.Probe)
		if err != nil || trial.Verdict == result.Skipped {
			return nil, err
		}
		if try == 0 {
			first = trial
		}
		if trial.Verdict.Rejects() && !trial.NearLimit && confirmed == nil {
			confirmed = &Failure{f.Probe, trial, f.secret, f.minimal}
		}
		if overLimit(f.Trial.Verdict) || overLimit(trial.Verdict) {
			s.beMorePatient(f.Probe, trial)
			break
		}
		s.unsteady = s.unsteady || trial.Verdict != f.Trial.Verdict || trial.Verdict == result.WrongAnswer && trial.Answer != first.Answer
	}
	if confirmed == nil {
		return nil, nil //nolint:nilnil // A failure that does not come back is none.
	}
	a, err := s.oracle.answerTo(ctx, f.Probe)
	if err != nil {
		return nil, err
	}
	return confirmed, s.oracle.checkSteady(ctx, f.Probe, a)
}

// beMorePatient learns from a run that was suspected of having no end, and had one.
func (s *Suspect) beMorePatient(p *Probe, trial engine.Trial) {
	if !overLimit(trial.Verdict) || trial.NearLimit {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.patience, s.verdicts[content.Key(p.Input)] = max(s.patience, 2*trial.Used), result.Accepted
	}
}
