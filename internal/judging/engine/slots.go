package engine

import (
	"context"
	"math"

	"golang.org/x/sync/semaphore"

	"gavel/internal/base/unit"
)

// slots is the one scheduler. Work starts in the order in which it asked, when
// a CPU is free and the memory that it may use is too.
type slots struct {
	// jobs and bytes are the sizes of the two semaphores.
	jobs   int64
	bytes  int64
	cpus   *semaphore.Weighted
	memory *semaphore.Weighted
}

func newSlots(jobs int) *slots {
	s := &slots{jobs: int64(jobs), bytes: math.MaxInt64}
	if jobs == 0 {
		machine := Measure()
		s.jobs = int64(machine.CPUs)
		s.bytes = int64(machine.Memory)
	}
	s.cpus = semaphore.NewWeighted(s.jobs)
	s.memory = semaphore.NewWeighted(s.bytes)
	return s
}

func (s *slots) acquire(ctx context.Context, memory unit.Bytes) (release func(), err error) {
	return s.take(ctx, 1, min(int64(memory), s.bytes))
}

// acquireAll waits until nothing else runs, and keeps it so.
func (s *slots) acquireAll(ctx context.Context) (release func(), err error) {
	return s.take(ctx, s.jobs, 0)
}

func (s *slots) take(ctx context.Context, cpus, memory int64) (release func(), err error) {
	if err := s.cpus.Acquire(ctx, cpus); err != nil {
		return nil, err
	}
	if err := s.memory.Acquire(ctx, memory); err != nil {
		s.cpus.Release(cpus)
		return nil, err
	}
	return func() {
		s.memory.Release(memory)
		s.cpus.Release(cpus)
	}, nil
}
