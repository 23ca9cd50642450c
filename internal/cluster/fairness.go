package cluster

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"gavel/internal/result"
)

// A pace is the time that a machine takes for a fixed piece of work.
type pace time.Duration

// measurePace takes the best of several tries, since other work only ever adds time.
var measurePace = sync.OnceValue(func() pace {
	table, best := make([]uint64, 1<<15), time.Duration(math.MaxInt64)
	for range 30 {
		started, x := time.Now(), uint64(1)
		for range 200_000 {
			x = x*6364136223846793005 + table[x>>49] + 1
			table[x>>20%uint64(len(table))] ^= x
		}
		best = min(best, time.Since(started))
	}
	runtime.KeepAlive(table)
	return pace(best)
})

// A slowness is a worker's time for some work over the coordinator's.
type slowness float64

// muchSlower is the slowness, or its inverse, from which a worker differs much.
const muchSlower = 1.3

func (p pace) over(own pace) slowness { return slowness(float64(p) / float64(own)) }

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
	}
	share := float64(*c.CPU) / float64(s) / float64(limits.CPU)
	if c.Verdict == result.TimeLimit {
		// It was stopped, so it needs at least this. One that was stopped within its CPU time had been sleeping.
		return share < 1.05 && *c.CPU > limits.CPU
	}
	return share > 0.9
}
