// Package engine schedules, runs and checks cases. Every program that gavel
// runs for a course, whoever wrote it, goes through here.
package engine

import (
	"context"
	"errors"
	"fmt"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/program"
	"gavel/internal/sandbox"
	"gavel/internal/unit"
)

// Options configure an Engine.
type Options struct {
	Sandbox sandbox.Level
	// Jobs is how many programs may run at once. With 0, the machine's CPUs and memory decide.
	Jobs int
	// NoCache builds and runs everything afresh, and keeps nothing.
	NoCache bool
	// Remember takes cases' results from the cache, and keeps them there.
	Remember bool
	// Secret lists the paths that no program may read.
	Secret []string
	// Private lists paths to hide where the sandbox level can.
	Private []string
	// Warn is told of what does not stop the work. It may be nil.
	Warn func(message string)
}

// An Engine is safe for concurrent use.
type Engine struct {
	pool     *sandbox.Pool
	workshop *program.Builder
	slots    *slots
	cache    *cache.Cache
	// remembers says that the cache holds results too.
	remembers bool
	inputs    sharedInputs
	// selfChecks remembers whether each checker accepts each expected output.
	selfChecks program.Memo[struct{}]
}

// Open starts an engine. The caller closes it.
func Open(ctx context.Context, options Options) (*Engine, error) {
	e := &Engine{slots: newSlots(options.Jobs), remembers: options.Remember && !options.NoCache}
	var err error
	e.pool, err = sandbox.Open(ctx, sandbox.Options{Level: options.Sandbox, Secret: options.Secret, Private: options.Private, Idle: 3*e.Jobs() + 2})
	if err != nil {
		return nil, fault.Machine(err)
	}
	if e.cache, err = e.openCache(options); err != nil {
		return nil, fault.Machine(errors.Join(err, e.pool.Close()))
	}
	e.workshop = program.NewBuilder(e.pool, e.cache)
	return e, nil
}

func (e *Engine) openCache(options Options) (*cache.Cache, error) {
	dir, err := cache.DefaultDir()
	if err == nil {
		// It holds other submissions' builds, whether or not this run uses it.
		err = e.pool.Hide(cache.Within(dir))
	}
	if !options.NoCache {
		var store *cache.Cache
		if err == nil {
			store, err = cache.Open(dir)
		}
		if err == nil {
			return store, e.pool.Hide(store.Dir())
		}
		if options.Warn != nil {
			options.Warn(fmt.Sprintf("the cache cannot be used (%v); set GAVEL_CACHE to a writable folder", err))
		}
	}
	if dir, err = e.pool.TempDir(); err != nil {
		return nil, err
	}
	return cache.Open(dir)
}

// Close ends the engine's sandboxes. Nothing may be running.
func (e *Engine) Close() error {
	e.inputs.close()
	return fault.Machine(errors.Join(e.cache.Close(), e.pool.Close()))
}

// Remembered is a log in the cache, or nil if everything is to be done afresh.
func (e *Engine) Remembered(kind cache.Kind, key content.Digest) *cache.Log {
	if !e.remembers {
		return nil
	}
	return e.cache.Log(kind, key)
}

// Level is the sandbox level in use.
func (e *Engine) Level() sandbox.Level { return e.pool.Level() }

// HasCgroup reports whether a delegated cgroup caps each run.
func (e *Engine) HasCgroup() bool { return e.pool.HasCgroup() }

// Jobs is how many programs run at once, at most.
func (e *Engine) Jobs() int { return int(e.slots.jobs) }

// Hide puts paths out of the reach of every later run.
func (e *Engine) Hide(paths ...string) error { return fault.Machine(e.pool.Hide(paths...)) }

// compilerMemory is what a compiler is expected to use. Few come near their limit.
const compilerMemory = 512 * unit.MiB

// Build compiles a program when there is room. The error is a
// *program.CompileError if the source is to blame.
func (e *Engine) Build(ctx context.Context, spec program.Spec) (*program.Program, error) {
	room := func(ctx context.Context) (func(), error) {
		return e.slots.acquire(ctx, min(spec.Limits.Memory, compilerMemory))
	}
	return retry(ctx, func() (*program.Program, error) { return e.workshop.Build(ctx, spec, room) })
}

// CheckRuntime proves that an empty program in spec's language runs within limits.
func (e *Engine) CheckRuntime(ctx context.Context, spec program.Spec, limits program.Limits) error {
	release, err := e.slots.acquire(ctx, compilerMemory)
	if err != nil {
		return err
	}
	defer release()
	return e.workshop.CheckRuntime(ctx, spec, limits)
}

// retry gives a second try to what failed on the judge's side, such as a
// sandbox that died, and marks a second failure as the machine's.
func retry[T any](ctx context.Context, try func() (T, error)) (v T, err error) {
	defer fault.Recover(&err)
	blameless := func(err error) bool {
		_, rejected := errors.AsType[*program.CompileError](err)
		_, mistake := errors.AsType[*fault.Mistake](err)
		return err != nil && !rejected && !mistake && ctx.Err() == nil
	}
	v, err = try()
	if _, lasting := errors.AsType[refereeError](err); blameless(err) && !lasting {
		v, err = try()
	}
	if blameless(err) {
		err = fault.Machine(err)
	}
	return v, err
}

// TempDir makes a folder that no program can see, and that goes when the engine closes.
func (e *Engine) TempDir() (string, error) {
	dir, err := e.pool.TempDir()
	return dir, fault.Machine(err)
}

// Toolchain finds a language's tools.
func (e *Engine) Toolchain(ctx context.Context, l *language.Language) (*language.Toolchain, error) {
	return e.workshop.Toolchain(ctx, l)
}
