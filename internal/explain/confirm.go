package explain

import (
	"context"

	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

const (
	// confirmations is how often a small failure is run afresh, to see whether it is always the same.
	confirmations = 3
	// retries is how often a failure that did not come back is waited for.
	retries = 12
)

// confirm runs the suspect and the reference solver afresh, under the problem's own limits.
// It returns nil unless the suspect fails again.
func (s *Suspect) confirm(ctx context.Context, f *Failure) (*Failure, error) {
	confirmed, err := s.reproduce(ctx, f)
	if confirmed == nil {
		return nil, err
	}
	a, err := s.oracle.answerTo(ctx, f.Probe)
	if err != nil {
		return nil, err
	}
	return confirmed, s.oracle.checkSteady(ctx, f.Probe, a)
}

// reproduce runs the suspect until it clearly fails again, or returns nil. It notes whether the runs disagree.
func (s *Suspect) reproduce(ctx context.Context, f *Failure) (*Failure, error) {
	var confirmed *Failure
	var firstAnswer string
	for try := range retries {
		repeatedEnough := try >= confirmations || !isSmall(f.Probe)
		if confirmed != nil && repeatedEnough {
			break
		}
		trial, err := s.run(ctx, s.built, f.Probe)
		if err != nil || trial.Verdict == result.Skipped {
			return nil, err
		}
		if try == 0 && f.isFromFastPath && trial.Verdict != f.Trial.Verdict && !overLimit(f.Trial.Verdict) {
			s.leaveFastPath()
			return nil, errMisled
		}
		if try == 0 {
			firstAnswer = trial.Answer
		}
		failsClearly := trial.Verdict.Rejects() && !trial.NearLimit
		if failsClearly && confirmed == nil {
			confirmed = &Failure{Probe: f.Probe, Trial: trial, secretLength: f.secretLength, minimal: f.minimal}
		}
		if overLimit(f.Trial.Verdict) || overLimit(trial.Verdict) {
			s.raiseSearchLimit(f.Probe, trial)
			break
		}
		otherVerdict := trial.Verdict != f.Trial.Verdict
		otherAnswer := trial.Verdict == result.WrongAnswer && trial.Answer != firstAnswer
		if otherVerdict || otherAnswer {
			s.unsteady = true
		}
	}
	return confirmed, nil
}

// raiseSearchLimit learns from a run that was suspected of having no end, if it had one.
func (s *Suspect) raiseSearchLimit(p *Probe, trial engine.Trial) {
	if overLimit(trial.Verdict) && !trial.NearLimit {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searchLimit = max(s.searchLimit, 2*trial.Used)
	s.verdicts[p.key()] = trial.Verdict
	if overLimit(trial.Verdict) {
		s.verdicts[p.key()] = result.Accepted // A close call is no failure.
	}
}
