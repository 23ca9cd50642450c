package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"syscall"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/toolchain"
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

// compileIn compiles in a box that holds files, with env added to the environment,
// and stores what it made under a key.
func (b *Builder) compileIn(
	ctx context.Context, p *Program, files []sandbox.File, env []string, kind cache.Kind, key content.Digest,
) (compilation, error) {
	box, err := b.acquireBox(ctx, p.Toolchain, fmt.Sprint("build ", key, env), files)
	if err != nil {
		return compilation{}, err
	}
	defer box.Release()
	made, err := b.compile(ctx, box, p, env)
	if err != nil || made.rejected() {
		return made, err
	}
	made.entry, err = b.collect(box, p, kind, key)
	return made, err
}

// compile runs the steps of a build, which share one limit on CPU time.
func (b *Builder) compile(ctx context.Context, box *sandbox.Box, p *Program, env []string) (compilation, error) {
	c := p.context(compileDir, p.Limits.Memory)
	limits := p.Limits.forSandbox()
	seed := p.projectFolder()
	for step, args := range c.CompileCommands() {
		usage, output, err := runCompiler(ctx, box, sandbox.Command{
			Args:        args,
			Env:         append(c.Environment(box.Scratch(), false), env...),
			Limits:      limits,
			KeepScratch: step > 0,
			Seed:        seed,
		})
		seed = nil
		if err == nil && p.Source.Project != nil && !usage.Succeeded() {
			err = toolchain.MissingTool(c, output)
		}
		if err != nil {
			return compilation{}, err
		}
		if cause := oversizedData(usage, output, p.Limits); cause.Code != "" {
			// The tools' own words speak of a bug in the compiler, or of relocations.
			return compilation{rejection: CompileError{Message: cause}}, nil
		}
		why, err := b.whyRejected(usage, output, p.Limits)
		if err != nil {
			return compilation{}, err
		}
		if why.Code != "" {
			return compilation{rejection: CompileError{Message: why, Output: output}}, nil
		}
		limits.CPU -= usage.CPU
	}
	return compilation{}, nil
}

func (l BuildLimits) forSandbox() sandbox.Limits {
	return sandbox.Limits{
		CPU:       l.CPU,
		Wall:      l.CPU * 3 / 2,
		Deadline:  Deadline(l.CPU),
		Memory:    l.Memory,
		Output:    64 * unit.MiB,
		Scratch:   l.Written,
		Tasks:     compilerTasks,
		Processes: true,
	}
}

// These match the tools' own lines, and not the source that they quote after a bar.
var (
	fileTooLarge = regexp.MustCompile(`(?m)^[^|\n]*([Ff]ile size limit exceeded|[Ff]ile too large|SIGXFSZ)`)
	dataTooFar   = regexp.MustCompile(`(?m)^[^|\n]*(relocation truncated to fit|relocation \S+ out of range|` +
		`failed to convert GOTPCREL relocation|too much data|symbol too large)`)
)

// oversizedData is the cause of a step's failure if that is the size of the program's arrays, or else zero.
func oversizedData(usage sandbox.Usage, output string, limits BuildLimits) (cause message.Message) {
	switch {
	case usage.Succeeded():
		return cause
	case dataTooFar.MatchString(output):
		return message.New("arrays_too_large")
	case usage.Breach == sandbox.OverScratch, usage.Signal == syscall.SIGXFSZ, fileTooLarge.MatchString(output):
		return overBuildLimit(sandbox.OverScratch, limits)
	default:
		return cause
	}
}

// machineTrouble matches a compiler's report of a failure that is not the source's.
var machineTrouble = regexp.MustCompile(
	`(?m)^[^|]*(No space left on device|no space left on device|Disk quota exceeded|Input/output error)$`)

// whyRejected is the message for a step that failed through the source's fault, or zero for one that succeeded.
// A failure that is the machine's fault is an error.
func (b *Builder) whyRejected(usage sandbox.Usage, output string, limits BuildLimits) (why message.Message, err error) {
	switch {
	case usage.Breach != sandbox.Within:
		return overBuildLimit(usage.Breach, limits), nil
	case usage.Signal != 0:
		return why, fmt.Errorf("the compiler was ended by a signal (%v): %s", usage.Signal, text.Clip(output, 600))
	case usage.ExitCode == 0:
		return why, nil
	case !machineTrouble.MatchString(output):
		return message.New(doesNotCompile), nil
	case b.pool.Level() == sandbox.Namespace:
		// At this level the only disk that a compiler sees is its own scratch folder.
		return overBuildLimit(sandbox.OverScratch, limits), nil
	default:
		return why, fmt.Errorf("the compiler could not use the disk: %s", text.Clip(output, 600))
	}
}

func overBuildLimit(breach sandbox.Breach, l BuildLimits) message.Message {
	switch breach {
	case sandbox.OverMemory:
		return message.New("compile_memory_limit", l.Memory)
	case sandbox.OverScratch:
		return message.New("compile_output_limit", l.Written).And(message.New("large_array_initialised"))
	case sandbox.OverOutput:
		return message.New("compile_message_limit")
	case sandbox.OverTasks:
		return message.New("compile_process_limit")
	default:
		return message.New("compile_time_limit", unit.Seconds(l.CPU))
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
func (b *Builder) collect(box *sandbox.Box, p *Program, kind cache.Kind, key content.Digest) (cache.Entry, error) {
	scratch, err := box.OpenScratch()
	if err != nil {
		return cache.Entry{}, err
	}
	defer scratch.Close()
	roots := p.Source.Language.Keep
	if p.Source.Project != nil {
		roots = p.Source.Project.Keep()
	}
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
	return b.cache.Put(kind, key, nil, files)
}
