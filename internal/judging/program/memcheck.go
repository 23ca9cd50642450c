package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/valgrind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const suppressionsFile = lang.SupportDir + "/valgrind.supp"

// ErrTampers says that a program has the means to switch its memory check off.
var ErrTampers = errors.New("the program could hide its errors from valgrind")

// MemoryReport is what valgrind made of a run.
type MemoryReport struct {
	Errors []result.MemoryError
	// Unreleased is what the student's code allocated or opened, and still held at the end.
	Unreleased []result.MemoryError
	// Clean says that valgrind followed the program to its end, and found nothing.
	Clean bool
}

// underValgrind marks a program whose every run is checked.
type underValgrind struct {
	// execs is how often valgrind's own start replaces the process. With any more, the program has left valgrind.
	execs int
	// wantsAllReleased fills in a report's Unreleased.
	wantsAllReleased bool
}

// WantingAllReleased is a program under valgrind that must also free what it still points to at its end.
// That is only asked of a whole program: what a function or a class keeps between calls, only its caller could release.
func (p *Program) WantingAllReleased() *Program {
	strict := *p
	strict.valgrind = &underValgrind{execs: p.valgrind.execs, wantsAllReleased: p.Function == nil && p.Source.Suite == nil}
	return &strict
}

// BuildForMemcheck builds a program that is known to compile again, so that each of its runs is under valgrind.
func (b *Builder) BuildForMemcheck(ctx context.Context, spec Spec) (*Program, error) {
	l := spec.Source.Language
	if _, err := b.Toolchain(ctx, lang.Valgrind()); err != nil {
		return nil, err
	}
	if spec.Source.MayPassForDriver() {
		return nil, ErrTampers
	}
	spec.Source.Language = l.ForMemcheck(false)
	p, err := b.Build(ctx, spec)
	// Some programs link only when optimised, such as those with a C function that is only `inline`.
	if _, rejected := errors.AsType[*CompileError](err); rejected {
		spec.Source.Language = l.ForMemcheck(true)
		p, err = b.Build(ctx, spec)
	}
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, fmt.Errorf("it compiles, but not for valgrind: %s", text.Clip(rejection.Error(), 600))
	}
	if err != nil {
		return nil, err
	}
	if err := p.checkFitForValgrind(); err != nil {
		return nil, err
	}
	started, err := b.valgrindStarts.Get(content.Key(p.Toolchain.ID, p.Source.Language), func() (underValgrind, error) {
		return b.tryValgrind(ctx, spec)
	})
	if err != nil {
		return nil, err
	}
	p.putUnderValgrind(started)
	return p, nil
}

func (p *Program) putUnderValgrind(started underValgrind) {
	p.valgrind = &started
	p.id = content.Key(p.id, "under valgrind")
	p.files = append(p.files, sandbox.File{Name: suppressionsFile, Data: []byte(valgrind.Suppressions)})
}

// checkFitForValgrind looks at the built files for what would make a clean report mean nothing.
func (p *Program) checkFitForValgrind() error {
	start := p.context("", 0).RunCommand()[0]
	canCheck := false
	for _, file := range p.files {
		if file.Path == "" {
			continue
		}
		built, err := os.ReadFile(file.Path)
		if err != nil {
			return err
		}
		if valgrind.HasRequests(built) {
			return ErrTampers
		}
		canCheck = canCheck || file.Name == start && valgrind.CanCheck(built)
	}
	if !canCheck {
		return fmt.Errorf("valgrind cannot check %s; it must be a compiled program, linked without -static", path.Base(start))
	}
	return nil
}

// tryValgrind proves that valgrind finds nothing in a program that does nothing.
func (b *Builder) tryValgrind(ctx context.Context, spec Spec) (underValgrind, error) {
	starter, err := b.buildStarter(ctx, spec)
	if err != nil {
		return underValgrind{}, err
	}
	if starter == nil {
		return underValgrind{}, fmt.Errorf("%s needs a starter in gavel.yaml, to try valgrind on", spec.Source.Language.Name)
	}
	starter.putUnderValgrind(underValgrind{})
	limits := Limits{CPU: 30 * time.Second, Memory: 512 * unit.MiB, Output: unit.MiB, Scratch: unit.MiB, Threads: 8}
	outcome, err := b.runOn(ctx, starter, nil, limits)
	if err == nil && !outcome.Succeeded() {
		err = fmt.Errorf("valgrind fails even on an empty program in the %s sandbox; see gavel doctor: %s",
			b.pool.Level(), text.Clip(strings.TrimSpace(outcome.Stderr), 600))
	}
	return underValgrind{execs: outcome.Execs}, err
}

// runUnderValgrind makes any run, with valgrind's report on a descriptor after the run's own.
func (p *Program) runUnderValgrind(ctx context.Context, box *sandbox.Box, run Run) (Outcome, error) {
	written, err := NewOutput()
	if err != nil {
		return Outcome{}, err
	}
	defer written.Close()
	options := valgrind.Options{
		Report:          len(run.Files),
		Suppressions:    path.Join(box.Dir(), suppressionsFile),
		Stack:           run.Limits.Memory,
		ShowsUnreleased: p.valgrind.wantsAllReleased,
	}
	run.Files = append(slices.Clone(run.Files), written.File)
	run.wrapper = append([]string{p.Toolchain.Places[lang.ValgrindTool]}, options.Args()...)
	outcome, err := p.runIn(ctx, box, run)
	if err != nil {
		return outcome, err
	}
	const mostRead = 4 << 20
	report := valgrind.Read(written.Head(mostRead))
	stayed := outcome.Execs == p.valgrind.execs
	outcome.Valgrind = &MemoryReport{
		Errors: p.placeErrors(report.Errors, outcome.Signal != 0),
		Clean:  report.Finished && len(report.Errors) == 0 && outcome.ExitCode != valgrind.ErrorStatus && stayed,
	}
	isStudents := func(e valgrind.Error) bool {
		placed := p.place(e)
		// A C++ locale owns the facet that it is given, and a standard stream keeps its locale.
		return placed.File != "" && !strings.Contains(placed.Code, "locale")
	}
	outcome.Valgrind.Unreleased = p.placeErrors(pick.Filter(report.Unreleased, isStudents), outcome.Signal != 0)
	// valgrind knows nothing of a descriptor from open, so nothing says whose it is where the staff have code too.
	hasStaffCode := slices.ContainsFunc(p.Source.Files, func(f lang.File) bool { return f.Supplied && p.Source.Language.IsSource(f.Name) })
	if outcome.LeftOpen && outcome.Signal == 0 && outcome.Valgrind.Unreleased == nil && !hasStaffCode {
		outcome.Valgrind.Unreleased = []result.MemoryError{{Kind: result.Leak, Text: message.Text(message.New("file_left_open"))}}
	}
	return outcome, nil
}

// placeErrors keeps the first error of each kind on each line. A program that crashed had no chance to free anything.
func (p *Program) placeErrors(found []valgrind.Error, crashed bool) (placed []result.MemoryError) {
	const most = 10
	for _, each := range found {
		e := p.place(each)
		isRepeat := slices.ContainsFunc(placed, func(other result.MemoryError) bool { return other.Summary() == e.Summary() })
		if !isRepeat && len(placed) < most && (e.Kind != result.Leak || !crashed) {
			placed = append(placed, e)
		}
	}
	return placed
}

// place gives an error the innermost line that is the student's. The staff's lines may be secret.
func (p *Program) place(found valgrind.Error) result.MemoryError {
	e := result.MemoryError{Kind: found.Kind, Text: message.Text(found.Text)}
	for _, frame := range found.Stack {
		name := p.unit.Restore(frame.Path)
		for _, file := range p.Source.Files {
			if file.Name != name || file.Supplied {
				continue
			}
			lines := strings.Split(file.Text, "\n")
			if frame.Line >= 1 && frame.Line <= len(lines) {
				e.File = file.Name
				e.Line = frame.Line
				e.Code = text.Valid(text.Clip(strings.TrimSpace(lines[frame.Line-1]), 200))
				return e
			}
		}
	}
	return e
}
