package casebuild

import (
	"cmp"
	"context"
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/version"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/judging/cache"
)

// The cache remembers that making a case gave exactly the files that the course
// has. It learns that only from a second making, never from the first, so a
// generator that does not repeat itself is still found out by the next check.

// A cachedCase is what building a case gave.
type cachedCase struct {
	Made        []*File
	InputDigest content.Digest
	Reached     shape.Reached
	Size        int64
}

// openCache finds the log for the problem as it is now: its manifest, its programs and their toolchains.
func (b *Build) openCache(ctx context.Context) *cache.Log {
	p := b.Problem
	irrelevant := []string{"tests", "title", "source", "expect"}
	manifest, err := p.Document.Pick(func(key string) bool { return !slices.Contains(irrelevant, key) })
	written, yamlErr := manifest.YAML()
	parts := []any{version.Exact(), p.ID, written, p.Course.Document.Canonical(), p.Supplied, p.Building}
	var programs []string
	if solver, _ := p.Programs().Solver(); solver != nil {
		programs = append(programs, solver.Path)
	}
	for _, helper := range p.Helpers() {
		programs = append(programs, path.Join(p.Dir(), helper.Program))
	}
	slices.Sort(programs)
	for _, name := range slices.Compact(programs) {
		source, err := p.Programs().Load(name)
		if err != nil {
			return nil // Making the cases will say what is wrong.
		}
		chain, err := b.Engine.Toolchain(ctx, source.Language)
		if err != nil {
			return nil
		}
		parts = append(parts, name, source, chain.ID)
	}
	if cmp.Or(err, yamlErr) != nil {
		return nil
	}
	return b.Engine.CachedLog(cache.Cases, content.Key(parts...))
}

// cacheKey names what one case is made from.
func (b *Build) cacheKey(d *Case) content.Digest {
	input, inputErr := b.Problem.CaseFolder().InputOf(d.Case).Digest()
	output, outputErr := b.Problem.CaseFolder().ExpectedOf(d.Case).Digest()
	parts := []any{d.Case, input, output, inputErr == nil && outputErr == nil}
	// This decides what is recorded only beside a person's files.
	if d.Has(course.AfterFile) {
		parts = append(parts, d.hasRecordedFiles)
	}
	if d.Test != nil {
		parts = append(parts, b.inputKey(d), d.IsKept)
	}
	return content.Key(parts...)
}

// makeUnlessCached is makeCase, unless the case is known to come out as it is.
func (b *Build) makeUnlessCached(ctx context.Context, d *Case, log *cache.Log) error {
	if log == nil {
		return b.makeCase(ctx, d)
	}
	key := b.cacheKey(d)
	var known cachedCase
	if log.Get(key, &known) && b.isInPlace(known) {
		d.Files, d.InputDigest, d.Reached, d.Size = known.Made, known.InputDigest, known.Reached, known.Size
		return nil
	}
	if err := b.makeCase(ctx, d); err != nil || len(d.findings) > 0 {
		return err
	}
	made := cachedCase{Made: d.Files, InputDigest: d.InputDigest, Reached: d.Reached, Size: d.Size}
	if b.isInPlace(made) && d.warnings == nil {
		log.Put(key, made)
	}
	return nil
}

// isInPlace reports whether the course has all the files of a cached case.
func (b *Build) isInPlace(p cachedCase) bool {
	return !slices.ContainsFunc(p.Made, func(f *File) bool { return b.Generated[f.Name] != f.Entry.SHA256 })
}
