// Package program builds a source once and runs it many times, always in a sandbox.
package program

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/course/value"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/toolchain"
	"gavel/internal/lang"
)

// Spec is all that decides what a build makes. It is plain data.
type Spec struct {
	Source lang.Source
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
	Toolchain *lang.Toolchain
	// Unfinished, if not nil, is why the whole of its suite does not compile. It has been built with the rest.
	Unfinished *CompileError
	id         content.Digest
	unit       *lang.Unit
	files      []sandbox.File
	// data holds the files that each run's working folder starts with.
	data []sandbox.File
	// valgrind is nil unless the program was built for a memory check.
	valgrind *underValgrind
}

// ID names the build by all that went into it.
func (p *Program) ID() content.Digest { return p.id }

// CompileError says that the source itself is at fault.
type CompileError struct {
	// Message is one line, with nothing of the source in it.
	message.Message
	// Output is what the compiler printed, with the author's own file names.
	Output string
	// WholeOutput, if set, is what it printed with a suite's secret tests, which Output knows nothing of.
	WholeOutput string
}

func (e *CompileError) Error() string {
	if e.WholeOutput != "" {
		return message.New(doesNotCompile).English + "\n" + e.WholeOutput
	}
	if e.Output == "" {
		return e.English
	}
	return e.English + "\n" + e.Output
}

// A Builder builds and runs programs. It is safe for concurrent use.
type Builder struct {
	pool  *sandbox.Pool
	cache *cache.Cache

	toolchains     Memo[*lang.Toolchain]
	health         Memo[struct{}]
	libraries      Memo[map[string]string]
	compilerCaches Memo[*compilerCacheState]
	building       singleflight.Group
	warm           warmPool

	valgrindStarts Memo[underValgrind]
	wholeRuns      Memo[wholeRun]
}

// NewBuilder makes a builder. The pool must hide the cache.
func NewBuilder(pool *sandbox.Pool, store *cache.Cache) *Builder {
	return &Builder{pool: pool, cache: store}
}

// Toolchain finds a language's tools, once. It refuses those that are older than the course allows.
func (b *Builder) Toolchain(ctx context.Context, l *lang.Language) (*lang.Toolchain, error) {
	chain, err := b.toolchains.Get(content.Key(l.Name, l.Tools), func() (*lang.Toolchain, error) {
		answers := b.cache.Log(cache.Facts, content.Key("toolchain", l.Tools))
		return toolchain.Find(ctx, l, b.pool.Reach, answers)
	})
	if err != nil {
		return nil, err
	}
	if err := l.CheckVersion(chain); err != nil {
		return nil, err
	}
	return chain, nil
}

// ForgetToolchains has the builder look for toolchains again, and try them again.
func (b *Builder) ForgetToolchains() {
	b.toolchains.answers.Clear()
	b.health.answers.Clear()
	b.valgrindStarts.answers.Clear()
}
