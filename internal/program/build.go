package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/sandbox"
	"gavel/internal/text"
	"gavel/internal/unit"
)

const (
	// compileDir is the staged folder as a compiler sees it. A relative path
	// keeps the name of the box out of what it builds.
	compileDir = "../program"
	// compilerTasks bounds a compiler's threads and processes.
	compilerTasks = 512
	// compilerOutput is how much of a compiler's message is kept.
	compilerOutput = 16 << 10
)

// Room waits until a compiler may run. The caller of Room calls release when it has.
type Room func(context.Context) (release func(), err error)

// Build compiles a source, or finds it in the cache. The error is a *CompileError if
// the source is to blame, and anything else if the judge is. room may be nil.
func (w *Workshop) Build(ctx context.Context, spec Spec, room Room) (*Program, error) {
	p, made, err := w.build(ctx, spec, room)
	if _, rejected := errors.AsType[*CompileError](err); rejected && p != nil && !made.cached {
		// A broken toolchain rejects every program.
		if _, broken := w.health.Get(content.Key(spec.Source.Language, spec.Limits), func() (struct{}, error) {
			_, err := w.buildStarter(ctx, spec, room)
			return struct{}{}, err
		}); broken != nil {
			return nil, broken
		}
		if made.note.Lasts() {
			w.rejections(p).Put(p.id, made.note)
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// rejections holds the compiler's message, if it has rejected the program.
func (w *Workshop) rejections(p *Program) *cache.Log { return w.cache.Log(cache.Results, p.id) }

const doesNotCompile = "does not compile"

var missingFile = regexp.MustCompile(`No such file|file not found|cannot find -l|can't find crate`)

// Lasts reports whether the same toolchain will always say so. Another
// machine might stay within a limit, and a missing header can be installed.
func (e *CompileError) Lasts() bool {
	return e.Message == doesNotCompile && !missingFile.MatchString(e.Output)
}

// buildStarter builds a program that does nothing in spec's language. It returns nil if the language has none.
func (w *Workshop) buildStarter(ctx context.Context, spec Spec, room Room) (*Program, error) {
	l := spec.Source.Language
	if l.Starter == "" {
		return nil, nil //nolint:nilnil // Nothing can be checked, which is no failure.
	}
	source := language.Source{Language: l, Files: []language.File{{Name: "starter" + l.Extensions[0], Text: l.Starter}}}
	p, _, err := w.build(ctx, Spec{Source: source, Limits: spec.Limits}, room)
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, fmt.Errorf("the %s toolchain cannot build even an empty program; check it and its flags with gavel doctor: %s",
			l.Name, text.Clip(rejection.Error(), 600))
	}
	return p, err
}

// prepare arranges a program's files, and names its build.
func (w *Workshop) prepare(ctx context.Context, spec Spec) (*Program, error) {
	l := spec.Source.Language
	arranged, err := language.Arrange(spec.Source, spec.Function)
	if err != nil {
		return nil, &CompileError{Message: err.Error()}
	}
	chain, err := w.Toolchain(ctx, l)
	if err != nil {
		return nil, err
	}
	// The files' own names are not in the key, so that identical sources are built once.
	id := content.Key(chain.ID, l.Compile, l.Flags, l.Standard, l.Keep, arranged.Layout, arranged.Files, spec.Limits)
	p := &Program{Spec: spec, Toolchain: chain, id: id, unit: arranged}
	for _, name := range slices.Sorted(maps.Keys(arranged.Files)) {
		p.files = append(p.files, sandbox.File{Name: name, Data: []byte(arranged.Files[name])})
	}
	return p, nil
}

// build returns the program along with a *CompileError that came from its compiler.
func (w *Workshop) build(ctx context.Context, spec Spec, room Room) (*Program, built, error) {
	p, err := w.prepare(ctx, spec)
	if err != nil {
		return nil, built{}, err
	}
	shared, err, _ := w.building.Do(string(p.id), func() (any, error) { return w.compileOnce(ctx, p, room) })
	if err != nil {
		return nil, built{}, err
	}
	made, _ := shared.(built)
	if made.note.Message != "" {
		return p, made, p.reject(made.note)
	}
	if p.unit.Missing != "" {
		return nil, made, &CompileError{Message: p.unit.Missing}
	}
	for _, name := range made.entry.Names() {
		p.files = append(p.files, sandbox.File{Name: path.Join(language.BuiltDir, name), Path: made.entry.Path(name)})
	}
	return p, made, nil
}

// built is a build's files, or in its note why there are none.
type built struct {
	entry  cache.Entry
	note   CompileError
	cached bool
}

func (p *Program) reject(raw CompileError) *CompileError {
	e := &CompileError{Message: raw.Message, Output: strings.TrimSpace(p.unit.Restore(raw.Output))}
	if p.Function != nil && p.unit.BlamesFunction(raw.Output) {
		e.Message = p.WrongFunction()
	}
	return e
}

// WrongFunction is the message for a solution that lacks the problem's function.
func (p *Program) WrongFunction() string {
	return "the function is missing or has other types; expected: " + p.Source.Language.Signature(p.Function)
}

func (w *Workshop) compileOnce(ctx context.Context, p *Program, room Room) (made built, err error) {
	if len(p.Source.Language.Compile) == 0 {
		return made, nil
	}
	if made.entry, made.cached = w.cache.Get(cache.Builds, p.id, nil); made.cached {
		return made, nil
	}
	if made.cached = w.rejections(p).Get(p.id, &made.note); made.cached {
		return made, nil
	}
	if room != nil {
		release, err := room(ctx)
		if err != nil {
			return made, err
		}
		defer release()
	}
	files := p.files
	if p.Source.Language.Dialect == language.Go {
		library, err := w.goLibrary(ctx, p)
		if err != nil {
			return made, err
		}
		files = slices.Concat(files, library)
	}
	// Only a build without a primer may reject a source, so that one can never change a verdict or a message.
	if primer, env := w.primed(ctx, p); primer != nil {
		if made, err = w.compileIn(ctx, p, slices.Concat(files, primer), env, cache.Builds, p.id); err == nil && made.note.Message == "" {
			return made, nil
		}
	}
	return w.compileIn(ctx, p, files, nil, cache.Builds, p.id)
}

// compileIn compiles in a box that holds files, with env added to the environment, and stores what it made under a key.
func (w *Workshop) compileIn(ctx context.Context, p *Program, files []sandbox.File, env []string, kind cache.Kind, key content.Digest) (made built, err error) {
	err = w.withBox(ctx, p.Toolchain, fmt.Sprint("build ", key, env), files, func(box *sandbox.Box) (err error) {
		if made, err = w.compile(ctx, box, p, env); err == nil && made.note.Message == "" {
			made.entry, err = w.collect(box, p, kind, key)
		}
		return err
	})
	return made, err
}

// machineTrouble matches a compiler's report of a failure that is not the source's.
var machineTrouble = regexp.MustCompile(`(?m)^[^|]*(No space left on device|no space left on device|Disk quota exceeded|Input/output error)$`)

func (w *Workshop) compile(ctx context.Context, box *sandbox.Box, p *Program, env []string) (made built, err error) {
	c := p.context(compileDir, p.Limits.Memory)
	limits := sandbox.Limits{
		CPU: p.Limits.CPU, Wall: p.Limits.CPU * 3 / 2, Deadline: Deadline(p.Limits.CPU), Memory: p.Limits.Memory,
		Output: 64 * unit.MiB, Scratch: p.Limits.Written, Tasks: compilerTasks, Processes: true,
	}
	for step, args := range c.CompileCommands() {
		usage, output, err := runCompiler(ctx, box, sandbox.Command{
			Args: args, Env: append(c.Environment(box.Scratch(), false), env...), Limits: limits, KeepScratch: step > 0,
		})
		switch {
		case err != nil:
			return made, err
		case usage.Breach != sandbox.Within:
			return built{note: CompileError{Message: overBuildLimit(usage.Breach, p.Limits), Output: output}}, nil
		case usage.Signal != 0:
			return made, fmt.Errorf("the compiler was ended by a signal (%v): %s", usage.Signal, text.Clip(output, 600))
		case usage.ExitCode != 0 && machineTrouble.MatchString(output):
			// At this level the only disk that a compiler sees is its own scratch folder.
			if w.pool.Level() == sandbox.Namespace {
				return built{note: CompileError{Message: overBuildLimit(sandbox.OverScratch, p.Limits), Output: output}}, nil
			}
			return made, fmt.Errorf("the compiler could not use the disk: %s", text.Clip(output, 600))
		case usage.ExitCode != 0:
			return built{note: CompileError{Message: doesNotCompile, Output: output}}, nil
		}
		limits.CPU -= usage.CPU
	}
	return made, nil
}

func overBuildLimit(breach sandbox.Breach, l BuildLimits) string {
	switch breach {
	case sandbox.OverMemory:
		return fmt.Sprintf("compiling took more than %s of memory (limits.compile_memory in gavel.yaml)", l.Memory)
	case sandbox.OverScratch:
		return fmt.Sprintf("compiling wrote more than %s (limits.compile_output in gavel.yaml)", l.Written)
	case sandbox.OverOutput:
		return "the compiler's messages had no end"
	case sandbox.OverTasks:
		return "compiling started too many processes"
	default:
		return fmt.Sprintf("compiling took more than %s (limits.compile_time in gavel.yaml)", unit.Seconds(l.CPU))
	}
}

func runCompiler(ctx context.Context, box *sandbox.Box, command sandbox.Command) (sandbox.Usage, string, error) {
	nothing, err := NewInput(content.Bytes(nil))
	if err != nil {
		return sandbox.Usage{}, "", err
	}
	defer nothing.Close()
	output, err := NewOutput()
	if err != nil {
		return sandbox.Usage{}, "", err
	}
	defer output.Close()
	command.Files = []*os.File{nothing, output.File, output.File}
	usage, err := box.Run(ctx, command)
	if err == nil {
		err = machineFault(usage)
	}
	return usage, strings.ReplaceAll(output.Head(compilerOutput), box.Scratch()+"/", ""), err
}

// collect moves what the compiler made into the cache. Only regular files count.
func (w *Workshop) collect(box *sandbox.Box, p *Program, kind cache.Kind, key content.Digest) (cache.Entry, error) {
	scratch, err := box.OpenScratch()
	if err != nil {
		return cache.Entry{}, err
	}
	defer scratch.Close()
	roots := p.Source.Language.Keep
	if len(roots) == 0 {
		roots = []string{"."}
	}
	files := map[string]content.Source{}
	for _, root := range roots {
		err := fs.WalkDir(scratch.FS(), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[name] = content.In(scratch.FS(), name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return cache.Entry{}, fmt.Errorf("reading what the compiler made: %w", err)
		}
	}
	return w.cache.Put(kind, key, nil, files)
}
