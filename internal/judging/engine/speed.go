package engine

import (
	"sync"

	"gavel/internal/judging/speed"
)

// measureSpeed is replaced by tests.
var measureSpeed = speed.Estimate

// A speedometer measures the machine when a job first needs that, so that one run's jobs share one factor.
type speedometer struct {
	once  sync.Once
	speed speed.Speed
}

// Speed is this machine's.
func (e *Engine) Speed() speed.Speed {
	e.speedometer.once.Do(func() { e.speedometer.speed = measureSpeed() })
	return e.speedometer.speed
}

// widened is the job with its time limit multiplied by a factor.
func (b *BuiltJob) widened(factor speed.Factor) *BuiltJob {
	wider := *b
	wider.factor = factor
	wider.job.Limits.CPU = factor.Widen(b.statedCPU)
	return &wider
}

// currentFactor measures the machine again. It is the job's own factor unless the machine has become clearly slower.
func (b *BuiltJob) currentFactor() speed.Factor {
	if b.job.MachineSpeed == 0 {
		return b.factor
	}
	now := measureSpeed()
	if factor := now.Factor(b.job.MachineSpeed); factor > b.factor && now.Ratio(b.engine.Speed()) > 1 {
		return factor
	}
	return b.factor
}
