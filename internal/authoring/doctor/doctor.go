// Package doctor finds out, by trying, what this machine can judge and contain.
package doctor

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func newTrial(name, message string, err error) result.MachineTrial {
	if err != nil {
		return result.MachineTrial{Name: name, Message: err.Error()}
	}
	return result.MachineTrial{Name: name, OK: true, Message: message}
}

// Examine tries each sandbox level, each of the course's languages, and the cache.
func Examine(ctx context.Context, c *course.Course, options engine.Options) (*result.Diagnosis, error) {
	machine := engine.Measure()
	r := &result.Diagnosis{System: runtime.GOOS + "/" + runtime.GOARCH, CPUs: machine.CPUs}
	if machine.Memory != engine.UnknownMemory {
		r.Memory = result.InKiB(machine.Memory)
	}
	for _, level := range sandbox.Confining() {
		pool, err := sandbox.Open(ctx, sandbox.Options{Level: level, Secret: options.Secret})
		if err == nil {
			err = pool.Close()
		} else {
			err = errors.Unwrap(err)
		}
		r.Levels = append(r.Levels, newTrial(string(level), "", err))
	}
	e, err := engine.Open(ctx, options)
	if err == nil {
		r.Sandbox = string(e.Level())
		r.Cgroup = e.HasCgroup()
	} else {
		r.Advice = "No sandbox works, so gavel judges only code that you trust, with --sandbox none. To grade, mend one of the levels above."
		if runtime.GOOS == "darwin" {
			r.Advice = "On a Mac gavel judges only code that you trust, with --sandbox none. To grade, run it in a Linux container, as with Docker or Podman. On Windows, use WSL 2."
		}
		// The programs that try the toolchains are gavel's own.
		options.Sandbox = sandbox.None
		if e, err = engine.Open(ctx, options); err != nil {
			return nil, err
		}
	}
	r.Languages = make([]result.MachineTrial, len(c.Languages))
	var trying sync.WaitGroup
	for i, l := range c.Languages {
		trying.Go(func() { r.Languages[i] = tryLanguage(ctx, e, c, l) })
	}
	trying.Wait()
	r.Checks = append([]result.MachineTrial{tryValgrind(ctx, e, c)}, tryLinters(ctx, e, c)...)
	r.Frameworks = tryFrameworks(ctx, e, c)
	r.Cache = tryCache()
	return r, errors.Join(ctx.Err(), e.Close())
}

func tryLanguage(ctx context.Context, e *engine.Engine, c *course.Course, l *lang.Language) result.MachineTrial {
	chain, err := e.Toolchain(ctx, l)
	if err != nil {
		return newTrial(string(l.ID), "", err)
	}
	spec := program.Spec{Source: lang.Source{Language: l}, Limits: plan.BuildLimits(c.Limits)}
	err = e.CheckRuntime(ctx, spec, program.Limits{
		CPU: 10 * time.Second, Memory: 256 * unit.MiB, Output: c.Limits.Output, Scratch: c.Limits.Scratch, Threads: c.Limits.Threads,
	})
	message := chain.Version
	if l.MinVersion != "" {
		message += " (min_version: " + string(l.MinVersion) + ")"
	}
	if l.Starter == "" {
		message += " (not tried: it has no starter)"
	}
	return newTrial(string(l.ID), message, err)
}

func tryCache() result.MachineTrial {
	dir, _ := cache.DefaultDir() // Opening it says what is wrong.
	store, err := cache.OpenDefault()
	if err != nil {
		return result.MachineTrial{Name: dir, Message: err.Error() + "; set GAVEL_CACHE to a writable folder"}
	}
	defer func() { _ = store.Close() }() // Nothing was added.
	return result.MachineTrial{Name: dir, OK: true, Message: "holds " + store.Usage().Size.String()}
}
