package explain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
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
	answers     map[content.Digest]wrongAnswer
	tried       result.Tried
	unsteady    bool
	// passes holds what the small inputs that it passed took.
	passes []engine.Trial
	// isFast says that quick runs may take the fast path.
	isFast bool
	// spent is what its quick runs have been charged. None starts from stopAt on.
	spent, stopAt time.Duration
}

// A Failure is an input that a suspect fails.
type Failure struct {
	*Probe
	Trial engine.Trial
	// secretLength is the length of the secret case that it comes from, if it does.
	secretLength int
	// minimal says that no smaller version of it fails.
	minimal bool
	// isFromFastPath says that no ordinary run has shown it yet.
	isFromFastPath bool
}

// isSecret reports an input that is much of a secret case.
// A tenth of one, with its values simplified, gives no more away than a drawn input.
func (f *Failure) isSecret() bool { return f.secretLength > 0 && 10*len(f.Input) > f.secretLength }

// baseSearchLimit is ample for any program on a small input, once it has started.
const baseSearchLimit = 200 * time.Millisecond

// ampleLimit leaves a run on a small input room to do again what took some time on a case.
func ampleLimit(used time.Duration) time.Duration { return baseSearchLimit + 3*used }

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
		answers:     map[content.Digest]wrongAnswer{},
		isFast:      mayTakeFastPath(job, judged.Verdict),
		stopAt:      math.MaxInt64,
	}
	for _, c := range judged.Cases {
		if c.CPU != nil && c.Verdict != result.TimeLimit {
			s.searchLimit = min(s.searchLimit, ampleLimit(c.CPU.Duration()))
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
		err = fault.Machine(errors.New(trial.Message.English))
	}
	return trial, err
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
	return s.firstConfirmed(ctx, []*Probe{p})
}

// firstConfirmed is firstFailure, if that is confirmed.
func (s *Suspect) firstConfirmed(ctx context.Context, probes []*Probe) (*Failure, error) {
	found, err := s.firstFailure(ctx, probes)
	if found == nil {
		return nil, err
	}
	confirmed, err := s.confirm(ctx, found)
	if errors.Is(err, errMisled) {
		return s.firstConfirmed(ctx, probes)
	}
	return confirmed, err
}

// Shrinking one failure may try so many inputs, of which each counts once more for each shrinkBytes.
const (
	shrinkTries = 5000
	shrinkBytes = 4 << 10
)

// shrink makes a failure as small as it can until ctx ends, with the same kind of verdict.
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
	triesLeft := shrinkTries
	description.Shrink(ctx, values, func(smaller shape.Input) bool {
		probe := s.oracle.probeOf(smaller)
		verdict, err := s.quickVerdict(ctx, probe)
		if triesLeft -= 1 + len(probe.Input)/shrinkBytes; triesLeft <= 0 {
			err = cmp.Or(err, errOutOfWork)
		}
		if err != nil {
			stop(err)
		}
		// The machine's speed decides which limit a short run meets first.
		stillOverLimit := overLimit(verdict) && overLimit(f.Trial.Verdict) && isSmall(probe)
		stillFails := verdict == f.Trial.Verdict || stillOverLimit
		if stillFails {
			best.Probe = probe
		}
		return stillFails
	})
	best.minimal = ctx.Err() == nil
	return &best, context.Cause(ctx)
}
