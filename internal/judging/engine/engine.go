// Package engine schedules, runs and checks cases. Every program that gavel
// runs for a course, whoever wrote it, goes through here.
//
// A Job is plain data. The engine builds it into a BuiltJob, and has the job's kind make and judge each run.
// It decides itself what runs when, what is run again, and what is taken from earlier runs.
package engine

import (
	"context"
	"errors"
	"fmt"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Reuse says what may be taken from earlier runs. Each value allows less than the one before it.
type Reuse int

// The values of Reuse.
const (
	ReuseResults Reuse = iota
	// ReuseBuilds runs every case afresh.
	ReuseBuilds
	// ReuseNothing also builds afresh, and leaves nothing in the cache.
	ReuseNothing
)

// Options configure an Engine.
type Options struct {
	Sandbox sandbox.Level
	// Jobs is how many programs may run at once. With 0, the machine's CPUs and memory decide.
	Jobs  int
	Reuse Reuse
	// Cold starts a program anew for every case.
	Cold bool
	// Secret lists the paths that no program may read.
	Secret []string
	// Private lists paths to hide where the sandbox level can.
	Private []string
	// Warn is told of what does not stop the work. It may be nil.
	Warn func(message string)
}

// An Engine is safe for concurrent use.
type Engine struct {
	pool        *sandbox.Pool
	machine     *runner.Machine
	slots       *slots
	cache       *cache.Cache
	reuse       Reuse
	isCold      bool
	speedometer speedometer
}

// Open starts an engine. The caller closes it.
func Open(ctx context.Context, options Options) (*Engine, error) {
	slots := newSlots(options.Jobs)
	pool, err := sandbox.Open(ctx, sandbox.Options{
		Level:   options.Sandbox,
		Secret:  options.Secret,
		Private: options.Private,
		// Each job may need a box for its submission, its checker and its interactor.
		Idle: 3*int(slots.jobs) + 2,
	})
	if err != nil {
		return nil, fault.Machine(err)
	}
	store, err := openCache(pool, options)
	if err != nil {
		return nil, fault.Machine(errors.Join(err, pool.Close()))
	}
	return &Engine{
		pool:    pool,
		machine: &runner.Machine{Builder: program.NewBuilder(pool, store)},
		slots:   slots,
		cache:   store,
		reuse:   options.Reuse,
		isCold:  options.Cold,
	}, nil
}

// openCache opens the user's cache, or else one that lasts only as long as the pool.
func openCache(pool *sandbox.Pool, options Options) (*cache.Cache, error) {
	dir, err := hideUserCache(pool)
	if options.Reuse == ReuseNothing {
		return openTemporaryCache(pool)
	}
	var store *cache.Cache
	if err == nil {
		store, err = cache.Open(dir)
	}
	if err != nil {
		if options.Warn != nil {
			options.Warn(fmt.Sprintf("the cache cannot be used (%v); set GAVEL_CACHE to a writable folder", err))
		}
		return openTemporaryCache(pool)
	}
	// The folder may not have been there to hide before.
	return store, pool.Hide(store.Dir())
}

// hideUserCache hides other submissions' builds, whether or not this run uses them.
func hideUserCache(pool *sandbox.Pool) (dir string, err error) {
	dir, err = cache.DefaultDir()
	if err != nil {
		return "", err
	}
	return dir, pool.Hide(cache.Within(dir))
}

func openTemporaryCache(pool *sandbox.Pool) (*cache.Cache, error) {
	dir, err := pool.TempDir()
	if err != nil {
		return nil, err
	}
	return cache.Open(dir)
}

// Close ends the engine's sandboxes. Nothing may be running.
func (e *Engine) Close() error {
	e.machine.Close()
	return fault.Machine(errors.Join(e.cache.Close(), e.pool.Close()))
}

// Reuse is what the engine may take from earlier runs.
func (e *Engine) Reuse() Reuse { return e.reuse }

// CachedLog is a log in the cache, or nil if results may not be reused.
func (e *Engine) CachedLog(kind cache.Kind, key content.Digest) *cache.Log {
	if e.reuse != ReuseResults {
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

// TempDir makes a folder that no program can see, and that goes when the engine closes.
func (e *Engine) TempDir() (string, error) {
	dir, err := e.pool.TempDir()
	return dir, fault.Machine(err)
}

// Toolchain finds a language's tools.
func (e *Engine) Toolchain(ctx context.Context, l *lang.Language) (*lang.Toolchain, error) {
	return e.machine.Toolchain(ctx, l)
}

// ForgetToolchains has the engine look for toolchains again.
func (e *Engine) ForgetToolchains() { e.machine.ForgetToolchains() }

// compilerMemory is what a compiler is expected to use. Few come near their limit.
const compilerMemory = 512 * unit.MiB

// Build compiles a program when there is room. The error is a
// *program.CompileError if the source is to blame.
func (e *Engine) Build(ctx context.Context, spec program.Spec) (*program.Program, error) {
	return e.buildInSlot(ctx, spec, e.machine.Build)
}

// buildInSlot takes its slot first. Builds share their work, and one that waited for a slot while others, which have
// all the slots, waited for its work would never end.
func (e *Engine) buildInSlot(
	ctx context.Context, spec program.Spec, build func(context.Context, program.Spec) (*program.Program, error),
) (*program.Program, error) {
	release, err := e.slots.acquire(ctx, min(spec.Limits.Memory, compilerMemory))
	if err != nil {
		return nil, err
	}
	defer release()
	return runner.Retry(ctx, func() (*program.Program, error) { return build(ctx, spec) })
}

// CheckRuntime proves that an empty program in spec's language runs within limits.
func (e *Engine) CheckRuntime(ctx context.Context, spec program.Spec, limits program.Limits) error {
	release, err := e.slots.acquire(ctx, compilerMemory)
	if err != nil {
		return err
	}
	defer release()
	return e.machine.CheckRuntime(ctx, spec, limits)
}
