package explain

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A quick run has a short time limit, and may take the engine's fast path. It only ever finds a candidate.

// errMisled says that a failure on the fast path was none in an ordinary run. The suspect has left that path, and
// whatever was under way can start again.
var errMisled = errors.New("the fast path has misled the search")

// mayTakeFastPath reports whether that path is likely to show the failure for which a program got its verdict.
func mayTakeFastPath(job engine.Job, judged result.Verdict) bool {
	l := job.Program.Source.Language
	_, startsWarm := lang.Ability[lang.WarmStarter](l)
	// A failure in C++ can rest on what memory held before, and an ordinary run of it is quick enough.
	mayBeHidden := startsWarm && l.HasUndefinedBehaviour() && judged.Rejects()
	return !mayBeHidden && !overLimit(judged)
}

// quickVerdict is the verdict of a quick run, which is remembered. A TLE is only a suspicion.
func (s *Suspect) quickVerdict(ctx context.Context, p *Probe) (result.Verdict, error) {
	key := p.key()
	s.mu.Lock()
	verdict, known := s.verdicts[key]
	isOutOfWork := s.spent >= s.stopAt
	isFast := s.isFast && len(p.Input) <= program.WarmInputSize
	built := s.built
	if isSmall(p) {
		built = built.Within(s.searchLimit)
	}
	s.mu.Unlock()
	switch {
	case known:
		return verdict, nil
	case isOutOfWork:
		return result.Skipped, errOutOfWork
	}
	run := s.runCharged
	if isFast {
		run = s.runFast
	}
	trial, err := run(ctx, built, p)
	if err != nil {
		return result.Skipped, err
	}
	s.record(key, p, trial)
	return trial.Verdict, nil
}

// runCharged is run, which charges for the solver's answer too, whether or not that was known.
func (s *Suspect) runCharged(ctx context.Context, built *engine.BuiltJob, p *Probe) (engine.Trial, error) {
	trial, err := s.run(ctx, built, p)
	if a, _ := s.oracle.answerTo(ctx, p); a != nil {
		s.charge(chargeFor(a.run))
	}
	s.charge(chargeFor(trial))
	return trial, err
}

func (s *Suspect) runFast(ctx context.Context, built *engine.BuiltJob, p *Probe) (engine.Trial, error) {
	a, err := s.oracle.quickAnswerTo(ctx, p)
	if a == nil {
		s.charge(leastCharge)
		return trialWith(result.Skipped), err
	}
	trial, err := built.Quickly().Try(ctx, content.Bytes(p.Input), content.Bytes(a.expected))
	if err == nil && trial.Verdict == result.JudgeError {
		return s.runCharged(ctx, built, p)
	}
	s.charge(chargeFor(a.run) + chargeFor(trial))
	return trial, err
}

// record remembers a quick run.
func (s *Suspect) record(key content.Digest, p *Probe, trial engine.Trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts[key], s.answers[key] = trial.Verdict, wrongAnswerOf(trial)
	if trial.Verdict != result.Skipped {
		s.tried.Inputs++
		s.tried.Largest = max(s.tried.Largest, p.Size.Count)
		s.tried.Unit = p.Size.Unit
	}
	// What the fast path measures cannot be compared with an ordinary run.
	if trial.Verdict == result.Accepted && isSmall(p) && !trial.Warm {
		s.passes = append(s.passes, engine.Trial{Case: result.Case{Memory: trial.Memory}, Used: trial.Used})
	}
}

// auditFastPath makes a failed case the first quick run, which is always compared with an ordinary one.
// So a failure that the fast path hides takes the program off that path.
func (s *Suspect) auditFastPath(ctx context.Context, failedCase *Probe) error {
	if !s.isFast || len(failedCase.Input) > program.WarmInputSize {
		return nil
	}
	_, err := s.quickVerdict(ctx, failedCase)
	return err
}

// leaveFastPath forgets all that was learnt there.
func (s *Suspect) leaveFastPath() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isFast = false
	clear(s.verdicts)
}

// firstFailure is the first of some probes that the suspect seems to fail, or nil. It does not depend on --jobs.
func (s *Suspect) firstFailure(ctx context.Context, probes []*Probe) (*Failure, error) {
	verdicts, err := s.runUntil(ctx, probes, s.countsAsFailure)
	for i, p := range probes {
		if s.countsAsFailure(p, verdicts[i]) {
			failure := suspectedFailure(p, verdicts[i])
			failure.isFromFastPath = s.isFast
			return failure, nil
		}
	}
	return nil, err
}

// runUntil makes quick runs in order, until one is the last that is wanted. A probe that was not run has the empty verdict.
func (s *Suspect) runUntil(ctx context.Context, probes []*Probe, isLast func(*Probe, result.Verdict) bool) ([]result.Verdict, error) {
	verdicts := make([]result.Verdict, len(probes))
	// Once this is set no more runs start, but those under way end, since one may be of an earlier probe.
	var enough atomic.Bool
	var next atomic.Int64
	var running errgroup.Group
	for range min(len(probes), s.oracle.engine.Jobs()) {
		running.Go(func() (err error) {
			for !enough.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(probes) {
					break
				}
				verdicts[i], err = s.quickVerdict(ctx, probes[i])
				if err != nil || isLast(probes[i], verdicts[i]) {
					enough.Store(true)
				}
			}
			return err
		})
	}
	err := running.Wait()
	return verdicts, cmp.Or(err, ctx.Err())
}
