// Package program builds a source once and runs it many times, always in a sandbox.
package program

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/sandbox"
	"gavel/internal/unit"
	"gavel/internal/value"
)

// Spec is all that decides what a build makes. It is plain data.
type Spec struct {
	Source language.Source
	// Function, if not nil, is the function that a driver calls.
	Function *value.Signature
	Limits   BuildLimits
}

// BuildLimits bound a compiler.
type BuildLimits struct {
	CPU             time.Duration
	Memory, Written unit.Bytes
}

// Program is a source that is ready to run.
type Program struct {
	Spec
	Toolchain *language.Toolchain
	id        content.Digest
	unit      *language.Unit
	files     []sandbox.File
}

// ID names the build by all that went into it.
func (p *Program) ID() content.Digest { return p.id }

// CompileError says that the source itself is at fault.
type CompileError struct {
	// Message is one line, with nothing of the source in it.
	Message string
	// Output is what the compiler printed, with the author's own file names.
	Output string
}

func (e *CompileError) Error() string {
	if e.Output == "" {
		return e.Message
	}
	return e.Message + "\n" + e.Output
}

// A Workshop builds and runs programs. It is safe for concurrent use.
type Workshop struct {
	pool  *sandbox.Pool
	cache *cache.Cache

	toolchains Memo[*language.Toolchain]
	health     Memo[struct{}]
	libraries  Memo[map[string]string]
	primings   Memo[*priming]
	building   singleflight.Group
}

// NewWorkshop makes a workshop. The pool must hide the cache.
func NewWorkshop(pool *sandbox.Pool, store *cache.Cache) *Workshop {
	return &Workshop{pool: pool, cache: store}
}

// Toolchain finds a language's tools, once.
func (w *Workshop) Toolchain(ctx context.Context, l *language.Language) (*language.Toolchain, error) {
	return w.toolchains.Get(content.Key(l.Name, l.Tools), func() (*language.Toolchain, error) {
		return l.FindToolchain(ctx, w.pool.Reach, w.cache.Log(cache.Facts, content.Key("toolchain", l.Tools)))
	})
}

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
		a.known = !errors.Is(a.err, context.Canceled) && !errors.Is(a.err, context.DeadlineExceeded)
	}
	return a.value, a.err
}
