package author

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

// A proof is what making a case came to.
type proof struct {
	Made        []provenFile
	InputDigest content.Digest
	Reached     shape.Reached
	Size        int64
}

type provenFile struct {
	Name  string
	Entry ledgerEntry
}

// openProofs finds the proofs for the problem as it is now: its manifest, its programs and their toolchains.
func (g *generation) openProofs(ctx context.Context) *cache.Log {
	p := g.problem
	manifest, err := p.Document.Pick(func(key string) bool { return !slices.Contains([]string{"tests", "title", "source", "expect"}, key) })
	written, yamlErr := manifest.YAML()
	parts := []any{version.Exact(), p.ID, written, p.Course.Document.Canonical(), p.Supplied, p.Building}
	var programs []string
	if solver, _ := p.Solver(); solver != nil {
		programs = append(programs, solver.Path)
	}
	for _, helper := range p.Helpers() {
		programs = append(programs, path.Join(p.Dir(), helper.Program))
	}
	slices.Sort(programs)
	for _, name := range slices.Compact(programs) {
		source, err := p.LoadProgram(name)
		if err != nil {
			return nil // Making the cases will say what is wrong.
		}
		chain, err := g.engine.Toolchain(ctx, source.Language)
		if err != nil {
			return nil
		}
		parts = append(parts, name, source, chain.ID)
	}
	if cmp.Or(err, yamlErr) != nil {
		return nil
	}
	return g.engine.CachedLog(cache.Cases, content.Key(parts...))
}

// proofKey names what one case is made from.
func (g *generation) proofKey(d *draft) content.Digest {
	input, inputErr := g.problem.InputOf(d.Case).Digest()
	output, outputErr := g.problem.ExpectedOf(d.Case).Digest()
	parts := []any{d.Case, input, output, inputErr == nil && outputErr == nil}
	// This decides what is recorded only beside a person's files.
	if d.Has(course.AfterFile) {
		parts = append(parts, d.hasRecordedFiles)
	}
	if d.test != nil {
		parts = append(parts, g.inputKey(d))
	}
	return content.Key(parts...)
}

// makeOrRecall is make, unless the case is known to come out as it is.
func (g *generation) makeOrRecall(ctx context.Context, d *draft, proofs *cache.Log) error {
	if proofs == nil {
		return g.make(ctx, d)
	}
	key := g.proofKey(d)
	var known proof
	if proofs.Get(key, &known) && g.holds(known) {
		for _, f := range known.Made {
			d.made = append(d.made, &staged{name: f.Name, entry: f.Entry})
		}
		d.inputDigest = known.InputDigest
		d.reached = known.Reached
		d.size = known.Size
		return nil
	}
	if err := g.make(ctx, d); err != nil || len(d.findings) > 0 {
		return err
	}
	made := proof{
		InputDigest: d.inputDigest,
		Reached:     d.reached,
		Size:        d.size,
	}
	for _, s := range d.made {
		made.Made = append(made.Made, provenFile{Name: s.name, Entry: s.entry})
	}
	if g.holds(made) {
		proofs.Put(key, made)
	}
	return nil
}

// holds reports whether the course has a proof's files.
func (g *generation) holds(p proof) bool {
	return !slices.ContainsFunc(p.Made, func(f provenFile) bool { return g.ours[f.Name] != f.Entry.SHA256 })
}
