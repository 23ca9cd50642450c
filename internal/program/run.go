package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/sandbox"
	"gavel/internal/text"
	"gavel/internal/unit"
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
	// Collect names files to read from the scratch folder afterwards.
	Collect []string
	// Patience, if set, lengthens the limits' bound on CPU time and sleep together.
	Patience time.Duration
	// WindDown, once closed, ends the run as soon as the program is asleep.
	WindDown <-chan struct{}
}

// Outcome is how a run went.
type Outcome struct {
	sandbox.Usage
	// Stdout and Stderr are the ends of the text on descriptors 1 and 2, where those were nil.
	Stdout, Stderr string
	// Collected holds the start of each collected file that exists.
	Collected map[string]string
}

func (p *Program) context(dir string, memory unit.Bytes) language.Context {
	return language.Context{Language: p.Source.Language, Toolchain: p.Toolchain, Layout: p.unit.Layout, Dir: dir, Memory: memory}
}

// Run runs a program once. An error is the judge's, never the program's.
func (w *Workshop) Run(ctx context.Context, p *Program, run Run) (outcome Outcome, err error) {
	err = w.withBox(ctx, p.Toolchain, string(p.id), p.files, func(box *sandbox.Box) (err error) {
		outcome, err = p.runIn(ctx, box, run)
		return err
	})
	return outcome, err
}

func (p *Program) runIn(ctx context.Context, box *sandbox.Box, run Run) (outcome Outcome, err error) {
	l, c := run.Limits, p.context(box.Dir(), run.Limits.Memory)
	command := sandbox.Command{
		Args: append(c.RunCommand(), run.Args...), Env: c.Environment(box.Scratch(), true), WindDown: run.WindDown,
		Limits: sandbox.Limits{
			CPU: l.StopAt(), Wall: max(l.Wall(), run.Patience), Deadline: Deadline(max(l.CPU, run.Patience/2)),
			Memory: l.Memory + c.Language.Overhead, Output: l.Output, Scratch: l.Scratch,
			Tasks: l.Threads, Processes: l.Processes || c.Language.Processes,
		},
	}
	texts := map[int]*string{1: &outcome.Stdout, 2: &outcome.Stderr}
	for fd, file := range run.Files {
		if file == nil {
			d, err := newDrain()
			if err != nil {
				return outcome, err
			}
			defer func() { *texts[fd] = p.unit.Restore(d.finish()) }()
			file, command.Drained = d.writer, append(command.Drained, fd)
		}
		command.Files = append(command.Files, file)
	}
	if outcome.Usage, err = box.Run(ctx, command); err != nil {
		return outcome, err
	}
	if err = machineFault(outcome.Usage); err == nil && len(run.Collect) > 0 {
		outcome.Collected, err = collectTexts(box, run.Collect)
	}
	return outcome, err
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

// withBox runs use in a box that holds files.
func (w *Workshop) withBox(ctx context.Context, chain *language.Toolchain, stage string, files []sandbox.File, use func(*sandbox.Box) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	box, err := w.pool.Acquire(chain.Grants, stage)
	if err != nil {
		return err
	}
	defer box.Release()
	if err := box.Stage(stage, files); err != nil {
		return err
	}
	return use(box)
}

// CheckRuntime proves that a program which does nothing, in p's language, can
// run within limits. If it cannot, a crash of p is not its author's fault.
func (w *Workshop) CheckRuntime(ctx context.Context, spec Spec, limits Limits) error {
	_, err := w.health.Get(content.Key(spec.Source.Language, limits), func() (none struct{}, err error) {
		starter, err := w.buildStarter(ctx, spec, nil)
		if starter == nil {
			return none, err
		}
		nothing, err := NewInput(content.Bytes(nil))
		if err != nil {
			return none, err
		}
		defer nothing.Close()
		limits.CPU = max(limits.CPU, 10*time.Second)
		outcome, err := w.Run(ctx, starter, Run{Files: []*os.File{nothing, nil, nil}, Limits: limits})
		name := spec.Source.Language.Name
		switch {
		case err != nil || outcome.Succeeded():
			return none, err
		case outcome.Breach == sandbox.OverMemory:
			return none, fmt.Errorf("even an empty %s program needs more than %s; raise the limit, or give the language an allowance", name, limits.Memory)
		}
		return none, fmt.Errorf("even an empty %s program fails here; check the toolchain with gavel doctor: %s",
			name, text.Clip(strings.TrimSpace(outcome.Stderr+outcome.Stdout), 600))
	})
	return err
}
