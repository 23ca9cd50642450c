package explain

import (
	"errors"
	"time"

	"gavel/internal/judging/engine"
)

// A search's stages each have a set number of inputs, so it finds the same on any machine. Only a slow program
// is stopped sooner, by the time that its runs have used. That leaves out any wait for a CPU.

const (
	// usualAllowance is the time that a search's runs may use together, unless it has a budget.
	usualAllowance = 20 * time.Second
	// ampleAllowance leaves it to the clock to end a search that has a budget.
	ampleAllowance = 1000 * time.Hour
	// A run up to shortRun counts as leastCharge, so that noise adds nothing.
	shortRun    = 10 * time.Millisecond
	leastCharge = 2 * time.Millisecond
)

var errOutOfWork = errors.New("the search has done the work that it may")

// allowance is the time that one search's runs may use together.
func allowance(budget time.Duration) time.Duration {
	if budget == 0 {
		return usualAllowance
	}
	return ampleAllowance
}

func chargeFor(trial engine.Trial) time.Duration {
	if used := trial.Used + trial.Asleep; used > shortRun {
		return used
	}
	return leastCharge
}

func (s *Suspect) charge(cost time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spent += cost
}

func (s *Suspect) spentSoFar() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spent
}

func (s *Suspect) isOutOfWork() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spent >= s.stopAt
}

// allow lets quick runs use so much more time, within what they had. The caller then restores that.
func (s *Suspect) allow(more time.Duration) (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.stopAt
	s.stopAt = min(before, s.spent+more)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stopAt = before
	}
}
