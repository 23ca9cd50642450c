package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// checkOnce remembers what a check of the toolchain has found.
func (b *Builder) checkOnce(key content.Digest, check func() error) error {
	_, err := b.health.Get(key, func() (struct{}, error) { return struct{}{}, check() })
	return err
}

// checkCompiler proves, once, that a program which does nothing can be built in spec's language,
// and with the driver for its function if it has one.
func (b *Builder) checkCompiler(ctx context.Context, spec Spec) error {
	key := content.Key(spec.Source.Language, spec.Limits)
	err := b.checkOnce(key, func() error {
		_, err := b.buildStarter(ctx, spec)
		return err
	})
	if err == nil && spec.Source.Suite != nil && !spec.Source.Suite.RunsWhole() {
		_, err = b.buildSuiteTrial(ctx, spec)
	}
	if err != nil || spec.Function == nil {
		return err
	}
	return b.checkOnce(content.Key(key, spec.Function), func() error {
		_, _, err := b.buildTrial(ctx, spec)
		return err
	})
}

// buildStarter builds a program that does nothing in spec's language. It returns nil if the language has none.
func (b *Builder) buildStarter(ctx context.Context, spec Spec) (*Program, error) {
	l := spec.Source.Language
	if l.Starter == "" {
		return nil, nil //nolint:nilnil // Nothing can be checked, which is no failure.
	}
	file := lang.File{Name: "starter" + l.Extensions[0], Text: l.Starter}
	source := lang.Source{Language: l, Files: []lang.File{file}}
	p, _, err := b.build(ctx, Spec{Source: source, Limits: spec.Limits})
	if rejection, ok := errors.AsType[*CompileError](err); ok {
		return nil, fmt.Errorf(
			"the %s toolchain cannot build even an empty program; check it and its flags with gavel doctor: %s",
			l.Name, text.Clip(rejection.Error(), 600))
	}
	return p, err
}

// CheckRuntime proves that a program which does nothing, in spec's language, can run within limits, and so can
// the driver for its function if it has one. If not, a crash of spec's program is not its author's fault.
func (b *Builder) CheckRuntime(ctx context.Context, spec Spec, limits Limits) error {
	limits.CPU = max(limits.CPU, 10*time.Second)
	key := content.Key(spec.Source.Language, limits)
	err := b.checkOnce(key, func() error { return b.runStarter(ctx, spec, limits) })
	if suite := spec.Source.Suite; err == nil && suite != nil && !suite.RunsWhole() {
		err = b.checkOnce(content.Key(key, suite.Framework), func() error { return b.runSuiteTrial(ctx, spec, limits) })
	}
	if err != nil || !hasDriver(spec) {
		return err
	}
	return b.checkOnce(content.Key(key, spec.Function), func() error { return b.runTrial(ctx, spec, limits) })
}

func hasDriver(spec Spec) bool {
	return spec.Function != nil && spec.Source.Language.CheckFunction(spec.Function) == nil
}

func tooLittleMemory(l *lang.Language, limits Limits) error {
	return fmt.Errorf("even an empty %s program needs more than %s; raise the limit, or give the language an allowance",
		l.Name, limits.Memory)
}

func (b *Builder) runStarter(ctx context.Context, spec Spec, limits Limits) error {
	starter, err := b.buildStarter(ctx, spec)
	if err != nil || starter == nil {
		return err
	}
	outcome, err := b.runOn(ctx, starter, nil, limits)
	if err != nil || outcome.Succeeded() {
		return err
	}
	l := spec.Source.Language
	if outcome.Breach == sandbox.OverMemory {
		return tooLittleMemory(l, limits)
	}
	return fmt.Errorf("even an empty %s program fails here; check the toolchain with gavel doctor: %s",
		l.Name, text.Clip(strings.TrimSpace(outcome.Stderr+outcome.Stdout), 600))
}

// runOn runs one of gavel's own programs on an input. Any further files are its descriptors from 3 on.
func (b *Builder) runOn(ctx context.Context, p *Program, input []byte, limits Limits, further ...*os.File) (Outcome, error) {
	stdin, err := NewInput(content.Bytes(input))
	if err != nil {
		return Outcome{}, err
	}
	defer stdin.Close()
	return b.Run(ctx, p, Run{Files: append([]*os.File{stdin, nil, nil}, further...), Limits: limits})
}

// toolchainName is for a message on a trial that has failed. trial may be nil.
func toolchainName(trial *Program) string {
	if trial == nil {
		return "this toolchain"
	}
	return trial.Toolchain.Version
}
