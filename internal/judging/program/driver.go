package program

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// buildTrial builds the driver for spec's function with a solution of gavel's own.
func (b *Builder) buildTrial(ctx context.Context, spec Spec) (*Program, lang.DriverTrial, error) {
	l := spec.Source.Language
	trial, err := l.DriverTrial(spec.Function)
	if err != nil {
		return nil, trial, err
	}
	p, _, err := b.build(ctx, Spec{Source: trial.Source, Function: trial.Function, Limits: spec.Limits})
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, trial, driverFailure(l, p, "does not compile", rejection.Error())
	}
	return p, trial, err
}

// runTrial proves that the driver for spec's function can call a solution and pass its result on.
func (b *Builder) runTrial(ctx context.Context, spec Spec, limits Limits) error {
	p, trial, err := b.buildTrial(ctx, spec)
	if err != nil {
		return err
	}
	output, err := NewOutput()
	if err != nil {
		return err
	}
	defer output.Close()
	outcome, err := b.runOn(ctx, p, trial.Input, limits, output.File)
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
	return fmt.Errorf("gavel's own driver for %s functions %s with %s; "+
		"check the language's settings in gavel.yaml, or try a newer toolchain\n%s",
		l.Name, how, toolchainName(trial), text.Clip(strings.TrimSpace(output), 2000))
}
