package program

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/version"
	"gavel/internal/course/value"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Build compiles a source, or finds it in the cache. The error is a *CompileError if
// the source is to blame, and anything else if the judge is.
func (b *Builder) Build(ctx context.Context, spec Spec) (*Program, error) {
	p, made, err := b.build(ctx, spec)
	if err == nil {
		return p, nil
	}
	rejection, rejected := errors.AsType[*CompileError](err)
	compilerJustRan := p != nil && !made.cached
	if rejected && compilerJustRan {
		// A broken toolchain rejects every program.
		if broken := b.checkCompiler(ctx, spec); broken != nil {
			return nil, broken
		}
		if made.rejection.Cacheable() {
			b.rejections(p).Put(p.id, made.rejection)
		}
	}
	if rejected && spec.Source.Suite != nil {
		return b.buildRepaired(ctx, spec, rejection)
	}
	if rejected && p != nil {
		return b.buildWithoutMethods(ctx, p, made.rejection)
	}
	return nil, err
}

// buildWithoutMethods builds a rejected program again without the calls that its compiler rejected,
// so that a method which is missing costs only its own cases.
func (b *Builder) buildWithoutMethods(ctx context.Context, p *Program, raw CompileError) (*Program, error) {
	rejection := p.reject(raw)
	if !p.Function.HasMethods() {
		return nil, rejection
	}
	blamed := p.unit.BlamedMethods(raw.Output)
	rest := p.Spec
	rest.Function = p.Function.Without(blamed)
	isPresent := func(method *value.Signature) bool { return !method.Absent }
	if len(blamed) == 0 || !slices.ContainsFunc(rest.Function.Methods, isPresent) {
		return nil, rejection
	}
	return b.Build(ctx, rest)
}

// rejections holds the compiler's message, if it has rejected the program. Another gavel may have worded that otherwise.
func (b *Builder) rejections(p *Program) *cache.Log {
	return b.cache.Log(cache.Results, content.Key(p.id, version.Exact()))
}

const doesNotCompile = "does_not_compile"

var missingFile = regexp.MustCompile(
	`No such file|(file|:|command) not found|cannot find -l|can't find crate|Could NOT find|Function not implemented`)

// Cacheable reports whether the same toolchain will always say so. Another
// machine might stay within a limit, and a missing header can be installed.
func (e *CompileError) Cacheable() bool {
	return e.Message == message.New(doesNotCompile) && !missingFile.MatchString(e.Output)
}

// prepare arranges a program's files, and names its build.
func (b *Builder) prepare(ctx context.Context, spec Spec) (*Program, error) {
	l := spec.Source.Language
	arranged, err := lang.Arrange(spec.Source, spec.Function)
	if err != nil {
		return nil, &CompileError{Message: lang.WhyUnusable(err)}
	}
	chain, err := b.Toolchain(ctx, l)
	if err != nil {
		return nil, err
	}
	// The files' own names are not in the key, so that identical sources are built once.
	id := content.Key(chain.ID, l.Compile, l.Flags, l.Standard, l.Keep, arranged.Layout, arranged.Files, spec.Limits)
	if suite := spec.Source.Suite; suite != nil {
		id = content.Key(id, suite.DriverSource(l))
	}
	if arranged.Data != nil || arranged.Working != nil {
		id = content.Key(id, arranged.Data, arranged.Working)
	}
	p := &Program{Spec: spec, Toolchain: chain, id: id, unit: arranged}
	p.files = sandboxFiles(arranged.Data)
	p.data = sandboxFiles(arranged.Working)
	for _, name := range slices.Sorted(maps.Keys(arranged.Files)) {
		p.files = append(p.files, sandbox.File{Name: name, Data: []byte(arranged.Files[name])})
	}
	return p, nil
}

func sandboxFiles(data map[string][]byte) (files []sandbox.File) {
	for _, name := range slices.Sorted(maps.Keys(data)) {
		files = append(files, sandbox.File{Name: name, Data: data[name]})
	}
	return files
}

// build returns the program along with a *CompileError that came from its compiler.
func (b *Builder) build(ctx context.Context, spec Spec) (*Program, compilation, error) {
	p, err := b.prepare(ctx, spec)
	if err != nil {
		return nil, compilation{}, err
	}
	shared, err, _ := b.building.Do(string(p.id), func() (any, error) { return b.compileOnce(ctx, p) })
	if err != nil {
		return nil, compilation{}, err
	}
	made, _ := shared.(compilation)
	if needed := newerCMake.FindStringSubmatch(made.rejection.Output); needed != nil && spec.Source.Project != nil {
		return nil, made, fmt.Errorf("the submission asks for CMake %s, and this machine has an older one; upgrade it", needed[1])
	}
	if made.rejected() {
		return p, made, p.reject(made.rejection)
	}
	if p.unit.Missing.Code != "" {
		return nil, made, &CompileError{Message: p.unit.Missing}
	}
	if spec.Source.Project != nil {
		if err := p.takeProject(made.entry); err != nil {
			return nil, made, err
		}
	}
	p.dropCompiledTests()
	for _, name := range made.entry.Names() {
		file := sandbox.File{Name: path.Join(lang.BuiltDir, name), Path: made.entry.Path(name)}
		p.files = append(p.files, file)
	}
	return p, made, nil
}

// A compilation is a build's files, or the reason why there are none.
type compilation struct {
	entry     cache.Entry
	rejection CompileError
	cached    bool
}

func (c compilation) rejected() bool { return c.rejection.English != "" }

// reject puts a compiler's rejection in terms of the author's own files and function.
func (p *Program) reject(raw CompileError) *CompileError {
	e := &CompileError{Message: raw.Message, Output: strings.TrimSpace(p.unit.Restore(raw.Output))}
	if p.Function != nil && p.unit.BlamesFunction(raw.Output) {
		e.Message = p.WrongFunction()
	}
	e.Message = e.And(p.Source.CompileHint(raw.Output))
	return e
}

// WrongFunction is the message for a solution that lacks the problem's function.
func (p *Program) WrongFunction() message.Message {
	signature := p.Source.Language.Signature(p.Function)
	switch {
	case p.Function.IsClass():
		return message.New("class_missing", p.Function.Name, signature)
	case p.Function.HasMethods():
		return message.New("functions_missing", signature)
	}
	return message.New("function_missing", signature)
}

// compileOnce compiles p, unless the cache holds its files or its rejection.
func (b *Builder) compileOnce(ctx context.Context, p *Program) (compilation, error) {
	if len(p.Source.Language.Compile) == 0 && p.Source.Project == nil || p.unit.Layout.Command != "" {
		return compilation{}, nil
	}
	if entry, found := b.cache.Get(cache.Builds, p.id, nil); found {
		return compilation{entry: entry, cached: true}, nil
	}
	var rejection CompileError
	if b.rejections(p).Get(p.id, &rejection) {
		return compilation{rejection: rejection, cached: true}, nil
	}
	driver, err := b.suiteDriver(ctx, p)
	if err != nil {
		return compilation{}, err
	}
	files := slices.Concat(p.files, driver)
	if linker, ok := lang.Ability[lang.ArchiveLinker](p.Source.Language); ok && p.Source.Project == nil {
		library, err := b.goLibrary(ctx, p, linker.ImportedPackages(p.unit))
		if err != nil {
			return compilation{}, err
		}
		files = slices.Concat(files, library)
	}
	// Only a build without a compiler cache may reject a source, so that one can never change a verdict or a message.
	if made, isBuilt := b.compileFaster(ctx, p, files); isBuilt {
		return made, nil
	}
	return b.compileIn(ctx, p, files, nil, cache.Builds, p.id)
}
