package explain

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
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
	cases  []result.Case

	mu sync.Mutex
	// searchLimit is the time limit for a small input during the search. A run that needs more may have no end.
	searchLimit time.Duration
	verdicts    map[content.Digest]result.Verdict
	tried       result.Tried
	unsteady    bool
	// passes holds what the small inputs that it passed took.
	passes []engine.Trial
}

// A Failure is an input that a suspect fails.
type Failure struct {
	*Probe
	Trial engine.Trial
	// secretLength is the length of the secret case that it comes from, if it does.
	secretLength int
	// minimal says that no smaller version of it fails.
	minimal bool
}

// baseSearchLimit is ample for any program on a small input, once it has started.
const baseSearchLimit = 200 * time.Millisecond

// Suspect builds a job's program.
// judged is its result on the stored cases, which shows how long it takes to start.
func (o *Oracle) Suspect(ctx context.Context, job engine.Job, judged result.Result) (*Suspect, error) {
	job.Check.Transcript = true
	built, err := o.engine.BuildJob(ctx, o.Plan.Store, job)
	s := &Suspect{
		oracle:      o,
		job:         job,
		built:       built,
		judged:      judged.Verdict,
		cases:       judged.Ordinary().Cases,
		searchLimit: 3 * baseSearchLimit,
		verdicts:    map[content.Digest]result.Verdict{},
	}
	for _, c := range judged.Cases {
		if c.CPU != nil && c.Verdict != result.TimeLimit {
			s.searchLimit = min(s.searchLimit, baseSearchLimit+3*c.CPU.Duration())
		}
	}
	return s, err
}

// trialWith is a trial of which only the verdict is known.
func trialWith(v result.Verdict) engine.Trial { return engine.Trial{Case: result.Case{Verdict: v}} }

// suspectedFailure is a failure that has yet to be confirmed.
func suspectedFailure(p *Probe, v result.Verdict) *Failure {
	return &Failure{Probe: p, Trial: trialWith(v), secretLength: p.secretLength}
}

func overLimit(v result.Verdict) bool { return v == result.TimeLimit || v == result.MemoryLimit }

// run judges a build of the suspect on a probe. The verdict is SKIP if the probe is not valid.
func (s *Suspect) run(ctx context.Context, built *engine.BuiltJob, p *Probe) (engine.Trial, error) {
	a, err := s.oracle.answerTo(ctx, p)
	if a == nil {
		return trialWith(result.Skipped), err
	}
	trial, err := built.Try(ctx, content.Bytes(p.Input), content.Bytes(a.expected))
	if err == nil && trial.Verdict == result.JudgeError {
		err = fault.Machine(errors.New(trial.Message))
	}
	return trial, err
}

// quickVerdict is the verdict of a quick run, which is remembered. A TLE is only a suspicion.
func (s *Suspect) quickVerdict(ctx context.Context, p *Probe) (result.Verdict, error) {
	key := content.Key(p.Input)
	s.mu.Lock()
	verdict, known := s.verdicts[key]
	built := s.built
	if isSmall(p) {
		built = built.Within(s.searchLimit)
	}
	s.mu.Unlock()
	if known {
		return verdict, nil
	}
	trial, err := s.run(ctx, built, p)
	if err != nil {
		return result.Skipped, err
	}
	s.record(key, p, trial)
	return trial.Verdict, nil
}

// record remembers a quick run.
func (s *Suspect) record(key content.Digest, p *Probe, trial engine.Trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts[key] = trial.Verdict
	if trial.Verdict != result.Skipped {
		s.tried.Inputs++
		s.tried.Largest = max(s.tried.Largest, p.Size.Count)
		s.tried.Unit = p.Size.Unit
	}
	if trial.Verdict == result.Accepted && isSmall(p) {
		s.passes = append(s.passes, engine.Trial{Case: result.Case{Memory: trial.Memory}, Used: trial.Used})
	}
}

// firstFailure is the first of some probes that the suspect seems to fail, or nil. It does not depend on --jobs.
func (s *Suspect) firstFailure(ctx context.Context, probes []*Probe) (*Failure, error) {
	verdicts := make([]result.Verdict, len(probes))
	// Once this is set no more runs start, but those under way end, since one may be of an earlier probe.
	var enough atomic.Bool
	var running errgroup.Group
	running.SetLimit(s.oracle.engine.Jobs())
	for i, p := range probes {
		if enough.Load() || ctx.Err() != nil {
			break
		}
		running.Go(func() error {
			verdict, err := s.quickVerdict(ctx, p)
			verdicts[i] = verdict
			if err != nil || s.countsAsFailure(p, verdict) {
				enough.Store(true)
			}
			return err
		})
	}
	err := running.Wait()
	for i, p := range probes {
		if s.countsAsFailure(p, verdicts[i]) {
			return suspectedFailure(p, verdicts[i]), nil
		}
	}
	return nil, err
}

// countsAsFailure takes the empty verdict for a probe that was not run.
func (s *Suspect) countsAsFailure(p *Probe, v result.Verdict) bool {
	if overLimit(v) {
		return isSmall(p) || s.Slow
	}
	return v != "" && v.Rejects()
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
	tooCostly := overLimit(f.Trial.Verdict) && !isSmall(f.Probe)
	if description == nil || tooCostly || isPacked(f.Input) {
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
		probe := s.oracle.probeOf(smaller)
		verdict, err := s.quickVerdict(ctx, probe)
		if err != nil {
			stop(err)
		}
		stillFails := verdict == f.Trial.Verdict
		if stillFails {
			best.Probe = probe
		}
		return stillFails
	})
	best.minimal = ctx.Err() == nil
	return &best, context.Cause(ctx)
}
