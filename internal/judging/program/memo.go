package program

import (
	"context"
	"errors"
	"sync"

	"gavel/internal/base/content"
)

// A Memo works each answer out once. An interrupted attempt is not remembered.
type Memo[T any] struct{ answers sync.Map }

type answer[T any] struct {
	sync.Mutex
	known bool
	value T
	err   error
}

// Get returns the answer for key, and calls compute if there is none yet.
func (m *Memo[T]) Get(key content.Digest, compute func() (T, error)) (T, error) {
	stored, _ := m.answers.LoadOrStore(key, new(answer[T]))
	a, _ := stored.(*answer[T])
	a.Lock()
	defer a.Unlock()
	if !a.known {
		a.value, a.err = compute()
		interrupted := errors.Is(a.err, context.Canceled) || errors.Is(a.err, context.DeadlineExceeded)
		a.known = !interrupted
	}
	return a.value, a.err
}
