package cluster

import (
	"fmt"

	"gavel/internal/judging/speed"
	"gavel/internal/report/result"
)

// A slowness is a worker's time for some work over the coordinator's.
type slowness float64

// muchSlower is the slowness, or its inverse, from which a worker differs much.
const muchSlower = 1.3

func slownessOf(worker, coordinator speed.Speed) slowness { return slowness(coordinator / worker) }

// remark says how a worker differs, if it does much.
func (s slowness) remark() string {
	switch {
	case s > muchSlower:
		return fmt.Sprintf("is %.1f times as slow as the coordinator", s)
	case 1/s > muchSlower:
		return fmt.Sprintf("is %.1f times as fast as the coordinator", 1/s)
	}
	return ""
}

// doubts reports whether a case might have ended otherwise on the coordinator.
func (s slowness) doubts(c result.Case, limits *result.Limits) bool {
	switch {
	case c.NearLimit:
		return true
	case c.CPU == nil || limits == nil:
		return false
	case 1 < c.SpeedFactor && c.SpeedFactor < speed.MaxFactor:
		return false // The worker has made up for its own speed.
	}
	share := float64(*c.CPU) / float64(s) / float64(limits.Stated())
	if c.Verdict == result.TimeLimit {
		// It was stopped, so it needs at least this. One that was stopped within its CPU time had been sleeping.
		return share < 1.05 && *c.CPU > limits.Stated()
	}
	// A slower coordinator would widen the limit for itself.
	return share > 0.9 && c.SpeedFactor == 0
}
