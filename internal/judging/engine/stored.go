package engine

import (
	"context"
	"regexp"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/version"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// Journal keeps plain values under keys. It is safe for concurrent use. A *cache.Log is one.
type Journal interface {
	Has(key content.Digest) bool
	Get(key content.Digest, into any) bool
	Put(key content.Digest, value any)
}

// storedResults is where one job's cases get earlier results from, and leave new ones.
// It has two logs, under two rules for what to keep.
type storedResults struct {
	built  *BuiltJob
	jobKey content.Digest
	// journal, if not nil, is a class's record. It keeps a result near a limit
	// too, and from any machine, so that a regrade changes no grade by chance.
	journal Journal
	// cached, if not nil, only saves time. It keeps this machine's clear results.
	cached *cache.Log
}

// gavelID is replaced by tests.
var gavelID = version.Exact

// key names all that can change a result, but for the case and the machine.
func (b *BuiltJob) key() content.Digest {
	stated := b.job.forKey()
	stated.Limits.CPU = b.statedCPU
	// A program's id holds its toolchain.
	parts := []any{gavelID(), b.engine.Level(), b.engine.isCold, stated, b.submission.ID()}
	for role := range stated.Check.AllReferees() {
		parts = append(parts, b.referees[role].ID())
	}
	return content.Key(parts...)
}

func (b *BuiltJob) storedResults(task Task) *storedResults {
	s := &storedResults{built: b, jobKey: b.key(), journal: task.Journal}
	if task.Reuse == ReuseResults {
		s.cached = b.engine.CachedLog(cache.Results, content.Key(s.jobKey, machineID()))
	}
	return s
}

func (s *storedResults) isOff() bool { return s.journal == nil && s.cached == nil }

func (s *storedResults) keyOf(ctx context.Context, c Case) content.Digest {
	if c.Further() != "" {
		return content.Key(s.jobKey, c.forKey(), s.built.toolsID(ctx, c))
	}
	return content.Key(s.jobKey, c.forKey())
}

func (s *storedResults) has(ctx context.Context, c Case) bool {
	if s.isOff() {
		return false
	}
	key := s.keyOf(ctx, c)
	return s.journal != nil && s.journal.Has(key) || s.cached.Has(key)
}

func (s *storedResults) recall(ctx context.Context, c Case) (known result.Case, found bool) {
	if s.isOff() {
		return result.Case{}, false
	}
	key := s.keyOf(ctx, c)
	inJournal := s.journal != nil && s.journal.Get(key, &known) && isStorable(known.Verdict)
	if !inJournal {
		if !s.cached.Get(key, &known) {
			return result.Case{}, false
		}
		s.putInJournal(key, known)
	}
	known.Cached = true
	return known, true
}

func (s *storedResults) record(ctx context.Context, c Case, verdict result.Case) {
	if s.isOff() || !s.built.isCacheable(ctx, verdict) {
		return
	}
	key := s.keyOf(ctx, c)
	s.putInJournal(key, verdict)
	neededWiderLimit := verdict.SpeedFactor > 1 && verdict.Verdict != result.TimeLimit && verdict.CPU != nil &&
		verdict.CPU.Duration() > s.built.statedCPU
	if !verdict.NearLimit && !neededWiderLimit {
		s.cached.Put(key, verdict)
	}
}

func (s *storedResults) putInJournal(key content.Digest, verdict result.Case) {
	if s.journal != nil {
		s.journal.Put(key, verdict)
	}
}

func crashed(v result.Verdict) bool { return v == result.RuntimeError || v == result.MemoryLimit }

// isCacheable reports whether a case's verdict may be kept.
func (b *BuiltJob) isCacheable(ctx context.Context, c result.Case) bool {
	if ctx.Err() != nil || isMendable(c) {
		return false
	}
	// A crash may be a broken runtime's, which can be mended.
	if crashed(c.Verdict) {
		return b.engine.CheckRuntime(ctx, b.job.Program, b.job.Limits) == nil
	}
	return true
}

// missingLibrary matches a crash that installing something would mend, with no change to the toolchain itself.
var missingLibrary = regexp.MustCompile(
	`ModuleNotFoundError|ImportError|Cannot find (module|package)|error while loading shared`)

// isMendable reports whether a repair to the machine could change a verdict.
func isMendable(c result.Case) bool {
	if c.Verdict == result.JudgeError {
		return true
	}
	return crashed(c.Verdict) && c.Detail != nil && missingLibrary.MatchString(c.Detail.Stderr+c.Detail.Test)
}

// Cacheable reports whether a whole result may be kept, since no repair to the machine would change it.
func Cacheable(r *result.Result) bool {
	if r.Verdict != result.CompileError {
		return r.Status == result.Judged && !slices.ContainsFunc(r.Cases, isMendable)
	}
	if r.Detail == nil {
		return false
	}
	rejection := program.CompileError{Message: r.Message, Output: r.Detail.Compiler}
	return rejection.Cacheable()
}

// isStorable recognises the verdicts that a stored result can have. Any other is damage, or a newer gavel's.
func isStorable(v result.Verdict) bool {
	return v.Words().Code != "" && v != result.JudgeError && v != result.Skipped
}
