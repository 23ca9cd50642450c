package engine

import (
	"context"
	"regexp"
	"slices"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/version"
)

// Journal keeps cases' results under keys of all that could change them. It is safe for concurrent use.
type Journal interface {
	Recall(key content.Digest) (result.Case, bool)
	Record(key content.Digest, c result.Case)
}

// A memory is what one job recalls its cases' results from, and records them in.
//
// The journal is a class's record: it holds a result near a limit too, and on any
// machine, so that a regrade changes no grade by chance. The cache only saves time.
type memory struct {
	entrant *Entrant
	common  content.Digest
	journal Journal
	cached  *cache.Log
}

// gavelID is replaced by tests.
var gavelID = version.Exact

// key names all that can change a result, but for the case and the machine. The programs' ids hold their toolchains.
func (n *Entrant) key() content.Digest {
	parts := []any{gavelID(), n.engine.Level(), n.job.Program, n.job.Limits, n.job.Check}
	for _, built := range []*program.Program{n.program, n.checker, n.interactor} {
		if built != nil {
			parts = append(parts, built.ID())
		}
	}
	return content.Key(parts...)
}

func (n *Entrant) remember(journal Journal) *memory {
	m := &memory{entrant: n, journal: journal}
	if caches := n.engine.remembers && !n.job.Afresh; caches || journal != nil {
		if m.common = n.key(); caches {
			m.cached = n.engine.cache.Log(cache.Results, content.Key(m.common, machineID()))
		}
	}
	return m
}

func (m *memory) keyOf(c Case) content.Digest { return content.Key(m.common, c.Input, c.Output) }

func (m *memory) recall(c Case) (known result.Case, found bool) {
	if m.common == "" {
		return known, false
	}
	key := m.keyOf(c)
	if m.journal != nil {
		known, found = m.journal.Recall(key)
	}
	if !found && m.cached.Get(key, &known) {
		if found = true; m.journal != nil {
			m.journal.Record(key, known)
		}
	}
	known.Cached = found
	return known, found
}

func (m *memory) record(ctx context.Context, c Case, verdict result.Case) {
	if m.common == "" || !m.entrant.lasts(ctx, verdict) {
		return
	}
	key := m.keyOf(c)
	if m.journal != nil {
		m.journal.Record(key, verdict)
	}
	if !verdict.NearLimit {
		m.cached.Put(key, verdict)
	}
}

func crashed(v result.Verdict) bool { return v == result.RuntimeError || v == result.MemoryLimit }

// missingLibrary matches a crash that installing something would mend, with no change to the toolchain itself.
var missingLibrary = regexp.MustCompile(`ModuleNotFoundError|ImportError|Cannot find (module|package)|error while loading shared`)

// lasts reports whether a verdict may be kept. A crash may be a broken runtime's, which can be mended.
func (n *Entrant) lasts(ctx context.Context, c result.Case) bool {
	return !mendable(c) && ctx.Err() == nil && (!crashed(c.Verdict) || n.engine.CheckRuntime(ctx, n.job.Program, n.job.Limits) == nil)
}

func mendable(c result.Case) bool {
	return c.Verdict == result.JudgeError || crashed(c.Verdict) && c.Detail != nil && missingLibrary.MatchString(c.Detail.Stderr)
}

// Lasts reports whether a whole result may be kept, since no repair to the machine would change it.
func Lasts(r *result.Result) bool {
	if r.Verdict == result.CompileError && r.Detail != nil {
		return (&program.CompileError{Message: r.Message, Output: r.Detail.Compiler}).Lasts()
	}
	return r.Status == result.Judged && r.Verdict != result.CompileError && !slices.ContainsFunc(r.Cases, mendable)
}
