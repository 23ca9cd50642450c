package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Limits bound one run. They are plain data.
type Limits struct {
	CPU time.Duration
	// Memory leaves out the language's overhead, which Run adds.
	Memory          unit.Bytes
	Output, Scratch unit.Bytes
	Threads         int
	Processes       bool
}

// StopAt is the CPU time at which a run is stopped. It lies past the limit, so that a near miss can be seen.
func (l Limits) StopAt() time.Duration { return l.CPU + l.CPU/4 + 10*time.Millisecond }

// Wall bounds a run's CPU time and sleep together.
func (l Limits) Wall() time.Duration { return 2*l.CPU + time.Second }

// Deadline is the real time after which a run with a CPU limit is given up as starved.
func Deadline(cpu time.Duration) time.Duration { return 30*cpu + 30*time.Second }

// Run describes one run of a program.
type Run struct {
	Args []string
	// Files are descriptors 0, 1, 2 and so on. A nil one is a pipe whose text is in the Outcome.
	Files  []*os.File
	Limits Limits
	// HandedOver lists the descriptors whose files are closed as the program starts, so that it alone holds them.
	HandedOver []int
	// AtTerminal types the first of Files at a terminal, and records in the second what the program prints there.
	AtTerminal bool
	// Start holds the files that the working folder starts with.
	Start []casedata.File
	// Links maps further names to the names of those.
	Links map[string]string
	// Inspect, if not nil, is shown the working folder afterwards.
	Inspect func(Folder) error
	// Collect names files to read from the scratch folder afterwards.
	Collect []string
	// StopAt, if it is later, takes the place of the limits' own.
	StopAt time.Duration
	// Patience, if set, lengthens the limits' bound on CPU time and sleep together.
	Patience time.Duration
	// WindDown, once closed, ends the run as soon as the program is asleep.
	WindDown <-chan struct{}
	// MayBeWarm allows the fast path. Such a run is only good for a search: it measures little, and may differ.
	MayBeWarm bool
	// MayReuseFork lets the fast path make many runs in one fork, as it may for a program that the course trusts.
	MayReuseFork bool
	// Runtime, if not nil, makes the run, or fails with ErrNotWarm.
	Runtime *Runtime

	// wrapper is the command that starts the program, if one does.
	wrapper []string
}

// Outcome is how a run went.
type Outcome struct {
	sandbox.Usage
	// Stdout and Stderr are the ends of the text on descriptors 1 and 2, where those were nil.
	Stdout, Stderr string
	// Collected holds the start of each collected file that exists.
	Collected map[string]string
	// Warm says that the fast path made the run.
	Warm bool
	// Valgrind is nil unless the program was built for a memory check.
	Valgrind *MemoryReport
}

func (p *Program) context(dir string, memory unit.Bytes) lang.Context {
	return lang.Context{
		Language:  p.Source.Language,
		Toolchain: p.Toolchain,
		Layout:    p.unit.Layout,
		Dir:       dir,
		Memory:    memory,
	}
}

// Run runs a program once. An error is the judge's, never the program's.
func (b *Builder) Run(ctx context.Context, p *Program, run Run) (Outcome, error) {
	if run.Runtime != nil {
		return run.Runtime.run(ctx, p, run)
	}
	if run.MayBeWarm {
		return b.runQuickly(ctx, p, run)
	}
	return b.runFresh(ctx, p, run)
}

func (b *Builder) runFresh(ctx context.Context, p *Program, run Run) (Outcome, error) {
	box, err := b.acquireBox(ctx, p.Toolchain, string(p.id), p.files)
	if err != nil {
		return Outcome{}, err
	}
	defer box.Release()
	if p.valgrind != nil {
		return p.runUnderValgrind(ctx, box, run)
	}
	return p.runIn(ctx, box, run)
}

// terminalEnv keeps runtimes from printing colours and cursor movements, and Python from holding a prompt back.
var terminalEnv = []string{"TERM=dumb", "PYTHONUNBUFFERED=1"}

// command is the sandbox's command for a run, as yet without its files.
func (p *Program) command(box *sandbox.Box, run Run) sandbox.Command {
	limits := run.Limits
	c := p.context(box.Dir(), limits.Memory)
	seed, room := p.startingFiles(run)
	env := c.Environment(box.Scratch(), true)
	if run.AtTerminal {
		env = append(env, terminalEnv...)
	}
	return sandbox.Command{
		AtTerminal:  run.AtTerminal,
		WatchesOpen: p.valgrind != nil && p.valgrind.wantsAllReleased,
		Seed:        seed,
		Args:        slices.Concat(run.wrapper, c.RunCommand(), run.Args),
		Env:         env,
		WindDown:    run.WindDown,
		HandedOver:  run.HandedOver,
		Limits: sandbox.Limits{
			CPU:       max(limits.StopAt(), run.StopAt),
			Wall:      max(limits.Wall(), run.Patience),
			Deadline:  Deadline(max(limits.CPU, run.Patience/2)),
			Memory:    limits.Memory + c.Language.Overhead,
			Output:    limits.Output,
			Scratch:   limits.Scratch + room,
			Tasks:     limits.Threads,
			Processes: limits.Processes || c.Language.Processes,
		},
	}
}

func (p *Program) runIn(ctx context.Context, box *sandbox.Box, run Run) (Outcome, error) {
	command := p.command(box, run)
	pipes, err := attachFiles(&command, run.Files)
	if err != nil {
		return Outcome{}, err
	}
	usage, err := box.Run(ctx, command)
	texts := pipes.finish()
	outcome := Outcome{
		Usage:  usage,
		Stdout: p.unit.Restore(texts[1]),
		Stderr: p.unit.Restore(texts[2]),
	}
	if err != nil {
		return outcome, err
	}
	if err := machineFault(usage); err != nil {
		return outcome, err
	}
	if run.Inspect != nil {
		err = p.inspect(box, run)
	}
	if err == nil && len(run.Collect) > 0 {
		outcome.Collected, err = collectTexts(box, run.Collect)
	}
	return outcome, err
}

// attachFiles gives command its descriptors, with a drain for each nil one. The caller finishes the drains.
func attachFiles(command *sandbox.Command, files []*os.File) (drains, error) {
	pipes := drains{}
	for fd, file := range files {
		if file == nil {
			d, err := newDrain()
			if err != nil {
				pipes.finish()
				return nil, err
			}
			pipes[fd] = d
			file = d.writer
			command.Drained = append(command.Drained, fd)
		}
		command.Files = append(command.Files, file)
	}
	return pipes, nil
}

func collectTexts(box *sandbox.Box, names []string) (map[string]string, error) {
	const most = 16 << 10
	scratch, err := box.OpenScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	texts := map[string]string{}
	for _, name := range names {
		if file, err := scratch.Open(name); err == nil {
			data, _ := io.ReadAll(io.LimitReader(file, most))
			texts[name] = string(data)
			_ = file.Close()
		}
	}
	return texts, nil
}

// machineFault says why a run tells nothing about the program, if it does not.
func machineFault(usage sandbox.Usage) error {
	switch {
	case usage.Breach == sandbox.Starved:
		return fmt.Errorf("the machine is too busy: a program got %s of CPU in %s; try again with less load",
			unit.Seconds(usage.CPU), unit.Seconds(usage.Wall))
	case usage.KilledFromOutside:
		return errors.New("something outside gavel killed the program, perhaps for lack of memory; try fewer --jobs")
	}
	return nil
}

// acquireBox gets a box that holds files. The caller releases it.
func (b *Builder) acquireBox(
	ctx context.Context, chain *lang.Toolchain, stage string, files []sandbox.File,
) (*sandbox.Box, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	box, err := b.pool.Acquire(chain.Grants, stage)
	if err != nil {
		return nil, err
	}
	if err := box.Stage(stage, files); err != nil {
		box.Release()
		return nil, err
	}
	return box, nil
}
