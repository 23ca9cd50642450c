package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// suiteDriver builds the part of a suite's program that all submissions share, if there is one.
func (b *Builder) suiteDriver(ctx context.Context, p *Program) ([]sandbox.File, error) {
	suite := p.Source.Suite
	if suite == nil {
		return nil, nil
	}
	source := suite.DriverSource(p.Source.Language)
	if source == nil {
		return nil, nil
	}
	limits := p.Limits
	// Catch2 2 is compiled whole, which takes far longer than any submission.
	limits.CPU = max(limits.CPU, 3*time.Minute)
	driver, made, err := b.build(ctx, Spec{Source: *source, Limits: limits})
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, frameworkFailure(suite.Framework, driver, rejection.Error())
	}
	if err != nil {
		return nil, err
	}
	return []sandbox.File{{Name: lang.DriverObject, Path: made.entry.Path("main")}}, nil
}

// frameworkFailure puts the tool's own output after the first line. trial may be nil.
func frameworkFailure(f *lang.Framework, trial *Program, output string) error {
	return fmt.Errorf("even an empty test of %s fails with %s; check the problem's flags and limits, "+
		"and the framework with gavel doctor\n%s", f.Name, toolchainName(trial), text.Clip(strings.TrimSpace(output), 2000))
}

// buildSuiteTrial builds an empty test of spec's framework.
func (b *Builder) buildSuiteTrial(ctx context.Context, spec Spec) (*Program, error) {
	framework := spec.Source.Suite.Framework
	trial := Spec{Source: framework.TrialSource(spec.Source.Language), Limits: spec.Limits}
	p, _, err := b.build(ctx, trial)
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, frameworkFailure(framework, p, rejection.Error())
	}
	return p, err
}

// runSuiteTrial proves that an empty test of spec's framework passes within limits.
func (b *Builder) runSuiteTrial(ctx context.Context, spec Spec, limits Limits) error {
	trial, err := b.buildSuiteTrial(ctx, spec)
	if err != nil {
		return err
	}
	framework := trial.Source.Suite.Framework
	listing, err := b.ListTests(ctx, trial, limits)
	if failure, ok := errors.AsType[*ListingError](err); ok {
		return frameworkFailure(framework, trial, failure.Output)
	}
	if err != nil {
		return err
	}
	outcome, reports, err := b.RunTests(ctx, trial, Run{Limits: limits}, listing.Tests)
	if err == nil && (len(reports) != 1 || reports[0].Ending != Passed || !outcome.Succeeded()) {
		return frameworkFailure(framework, trial, outcome.Stdout+outcome.Stderr)
	}
	return err
}

// withoutSecrets makes a rejection fit for a student to read. A compiler quotes what it likes, even what a
// student's macro has it quote, so the message is that of another build, in which no secret file took part.
func (b *Builder) withoutSecrets(ctx context.Context, spec Spec, whole *CompileError) error {
	public := spec.Source.Suite.OnlyPublic()
	if whole.Output == "" || len(public.Files) == len(spec.Source.Suite.Files) {
		return whole
	}
	spec.Source.Suite = public
	_, _, err := b.build(ctx, spec)
	if shown, ok := errors.AsType[*CompileError](err); ok {
		return &CompileError{Message: shown.Message, Output: shown.Output, WholeOutput: whole.Output}
	}
	if err != nil {
		return err
	}
	return &CompileError{Message: message.New("secret_tests_do_not_compile"), WholeOutput: whole.Output}
}

// dropCompiledTests keeps the tests' text from a run that has no use for it.
func (p *Program) dropCompiledTests() {
	if p.Source.Suite == nil || p.Source.Language.IsScript() || p.Source.Suite.RunsWhole() {
		return
	}
	p.files = slices.DeleteFunc(p.files, func(f sandbox.File) bool { return p.Source.Suite.Has(p.unit.Names[f.Name]) })
}

// buildRepaired builds a suite less the parts that do not compile with a submission, so that unfinished work earns what
// it has finished. whole is the rejection of the whole suite, which the program keeps.
func (b *Builder) buildRepaired(ctx context.Context, spec Spec, whole *CompileError) (*Program, error) {
	err := b.withoutSecrets(ctx, spec, whole)
	shown, isRejection := errors.AsType[*CompileError](err)
	if !isRejection {
		return nil, err
	}
	const mostRounds = 8
	rest, rejection := spec, whole
	for range mostRounds {
		var ok bool
		if rest.Source, ok = rest.Source.Repaired(rejection.Output); !ok {
			break
		}
		p, _, err := b.build(ctx, rest)
		if rejection, isRejection = errors.AsType[*CompileError](err); isRejection {
			continue
		}
		if err == nil {
			p.Unfinished = shown
		}
		return p, err
	}
	return nil, shown
}
