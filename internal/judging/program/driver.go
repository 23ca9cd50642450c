package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// buildTrial builds the driver for spec's function with a solution of gavel's own.
func (b *Builder) buildTrial(ctx context.Context, spec Spec, room Room) (*Program, lang.DriverTrial, error) {
	l := spec.Source.Language
	trial, err := l.DriverTrial(spec.Function)
	if err != nil {
		return nil, trial, err
	}
	p, _, err := b.build(ctx, Spec{Source: trial.Source, Function: trial.Function, Limits: spec.Limits}, room)
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, trial, driverFailure(l, p, "does not compile", rejection.Error())
	}
	return p, trial, err
}

// runTrial proves that the driver for spec's function can call a solution and pass its result on.
func (b *Builder) runTrial(ctx context.Context, spec Spec, limits Limits) error {
	p, trial, err := b.buildTrial(ctx, spec, nil)
	if err != nil {
		return err
	}
	input, err := NewInput(content.Bytes(trial.Input))
	if err != nil {
		return err
	}
	defer input.Close()
	output, err := NewOutput()
	if err != nil {
		return err
	}
	defer output.Close()
	outcome, err := b.Run(ctx, p, Run{Files: []*os.File{input, nil, nil, output.File}, Limits: limits})
	if err != nil {
		return err
	}
	l := spec.Source.Language
	if outcome.Breach == sandbox.OverMemory {
		return tooLittleMemory(l, limits)
	}
	if !trial.Passed(output.File) || !outcome.Succeeded() {
		return driverFailure(l, p, "fails", outcome.Stderr+outcome.Stdout)
	}
	return nil
}

// driverFailure puts the tool's own output after the first line. trial may be nil.
func driverFailure(l *lang.Language, trial *Program, how, output string) error {
	toolchain := "this toolchain"
	if trial != nil {
		toolchain = trial.Toolchain.Version
	}
	return fmt.Errorf("gavel's own driver for %s functions %s with %s; "+
		"check the language's settings in gavel.yaml, or try a newer toolchain\n%s",
		l.Name, how, toolchain, text.Clip(strings.TrimSpace(output), 2000))
}
