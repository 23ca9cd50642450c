package author

import (
	"cmp"
	"context"
	"path"
	"slices"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/shape"
	"gavel/internal/version"
)

// The cache remembers that making a case gave exactly the files that the course
// has. It learns that only from a second making, never from the first, so a
// generator that does not repeat itself is still found out by the next check.

// A proof is what making a case came to.
type proof struct {
	// Input and Output are zero for a file that a person wrote.
	Input, Output provenFile
	InputDigest   content.Digest
	Reached       shape.Reached
	Size          int64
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
	parts := []any{version.Exact(), p.ID, written, p.Course.Document.Canonical(), p.Supplied}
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
	input, inputErr := g.problem.Read(d.Input).Digest()
	output, outputErr := g.problem.Read(d.Output).Digest()
	parts := []any{d.Case, input, output, inputErr == nil && outputErr == nil}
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
		d.input = known.Input.staged()
		d.output = known.Output.staged()
		d.inputDigest = known.InputDigest
		d.reached = known.Reached
		d.size = known.Size
		return nil
	}
	if err := g.make(ctx, d); err != nil || len(d.findings) > 0 {
		return err
	}
	made := proof{
		Input:       d.input.proven(),
		Output:      d.output.proven(),
		InputDigest: d.inputDigest,
		Reached:     d.reached,
		Size:        d.size,
	}
	if g.holds(made) {
		proofs.Put(key, made)
	}
	return nil
}

// holds reports whether the course has a proof's files.
func (g *generation) holds(p proof) bool {
	return g.ours[p.Input.Name] == p.Input.Entry.SHA256 && g.ours[p.Output.Name] == p.Output.Entry.SHA256
}

func (s *staged) proven() provenFile {
	if s == nil {
		return provenFile{}
	}
	return provenFile{s.name, s.entry}
}

// staged has no copy of the file, which is in place already.
func (f provenFile) staged() *staged {
	if f.Name == "" {
		return nil
	}
	return &staged{name: f.Name, entry: f.Entry}
}
