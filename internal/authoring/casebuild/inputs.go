package casebuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/course/stored"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// A drawn input that a validator rejects is drawn again, at first by the same recipe and then by a looser one.
const (
	strictDraws = 20
	maxDraws    = 300
)

const fromDescription = "the description of the input"

// makeCase makes and checks one case. What is wrong with the case becomes its findings.
func (b *Build) makeCase(ctx context.Context, d *Case) (err error) {
	defer fault.Recover(&err)
	if d.Test != nil {
		err := b.makeInput(ctx, d)
		if d.isDropped = d.mayBeDropped(err); d.isDropped {
			d.warn(result.CheckInput, d.Test.Position, "the default case %s is left out, since it cannot be drawn: %v",
				d.Name, causeOf(err))
			return nil
		}
		if err != nil {
			return err
		}
		b.keepHandWritten(d)
	}
	return b.answer(ctx, d)
}

// A drawError says why a recipe gave no valid input.
type drawError struct{ error }

func (e drawError) Unwrap() error { return e.error }

// mayBeDropped reports whether an error says only that one of the default set's extreme cases cannot be drawn.
func (d *Case) mayBeDropped(err error) bool {
	return causeOf(err) != nil && d.Test.Usual && len(d.Test.Recipe.Extremes) > 0 && len(d.Paths()) == 0
}

// causeOf is nil unless err holds a drawError.
func causeOf(err error) error {
	failed, _ := errors.AsType[drawError](err)
	return failed.error
}

// answer checks a case's input, and makes what it expects.
func (b *Build) answer(ctx context.Context, d *Case) (err error) {
	parts := b.Parts(d)
	input := stoppable(ctx, course.JoinInput(parts))
	if d.InputDigest, err = input.Digest(); err != nil {
		return err
	}
	d.Reached = shape.Reached{}
	// A description and a validator speak of standard input, which a case with arguments need not have.
	if stdin := findPart(parts, course.Slot{Role: course.Stdin}); stdin != nil {
		err = b.validate(ctx, d, stdin.Data)
	}
	if err != nil || len(d.findings) > 0 {
		return err
	}
	return b.makeOutput(ctx, d, input)
}

func findPart(parts []course.Part, slot course.Slot) *course.Part {
	if i := slices.IndexFunc(parts, func(part course.Part) bool { return part.Slot == slot }); i >= 0 {
		return &parts[i]
	}
	return nil
}

// keepHandWritten drops each made input that a person has written too.
// Such a file is not known to be gen's, so it stays a person's even if it is right.
func (b *Build) keepHandWritten(d *Case) {
	written := b.Problem.CaseFolder().Parts(d.Case)
	d.Files = slices.DeleteFunc(d.Files, func(s *File) bool {
		theirs := findPart(written, SlotOf(s.Name))
		if theirs == nil {
			return false
		}
		if digest, _ := theirs.Data.Digest(); digest != s.Entry.SHA256 {
			d.fail(result.CheckStale, fault.In(theirs.Shown),
				"case %s is stale: this file was written or changed by hand, "+
					"and tests makes a case of the same name; rename it to keep it, or delete it", d.Name)
		}
		return true
	})
}

func (d *Case) fail(check result.Check, at fault.Position, format string, args ...any) {
	d.findings = append(d.findings, result.NewFinding(result.SeverityError, check, at, d.Name, format, args...))
}

func (d *Case) warn(check result.Check, at fault.Position, format string, args ...any) {
	d.warnings = append(d.warnings, result.NewFinding(result.SeverityWarning, check, at, d.Name, format, args...))
}

func (b *Build) makeInput(ctx context.Context, d *Case) error {
	if d.Test.Given != nil {
		if err := b.stageGiven(d); err != nil {
			return err
		}
	}
	switch {
	case d.IsKept:
		return b.stageKept(d)
	case d.Test.Generator != nil:
		return b.runGenerator(ctx, d)
	case d.Test.IsSpeltOut():
		return nil
	}
	return b.drawInput(ctx, d)
}

func (b *Build) stageGiven(d *Case) error {
	parts := course.SplitInput(*d.Test.Given)
	// A case with no arguments and no files still needs a file to be found by.
	if len(parts) == 0 && d.Test.IsSpeltOut() {
		parts = append(parts, course.StdinPart(content.Bytes(nil)))
	}
	for _, part := range parts {
		if err := b.stage(d, part, LedgerEntry{From: "its entry under tests", Key: b.inputKey(d)}); err != nil {
			return err
		}
	}
	return b.warnOfTidying(d)
}

// warnOfTidying says when a run will not get a case's stdin as its entry spells it.
// A line end that is added to the last line counts only where outputs are compared exactly.
func (b *Build) warnOfTidying(d *Case) error {
	p, spelt := b.Problem.With(d.Own), d.Test.Given.Stdin
	tidied, err := p.CaseFolder().Tidied(course.StdinPart(content.Bytes(spelt))).Data.ReadAll()
	if err != nil || bytes.Equal(tidied, spelt) {
		return err
	}
	change := "loses blanks at the end of a line, or empty lines at its end"
	if string(tidied) == string(spelt)+"\n" {
		if p.Compare.Mode != compare.Exact {
			return nil
		}
		change = "gets a line end after its last line"
	}
	d.warn(result.CheckInput, d.Test.Position, "the stdin of case %s %s; to keep it as it is written, set verbatim: true", d.Name, change)
	return nil
}

func (b *Build) drawInput(ctx context.Context, d *Case) error {
	recipe, seed := d.Test.Recipe, b.Problem.Course.Seed
	var rejection string
	for try := range maxDraws {
		if try == strictDraws {
			recipe = recipe.Loosened()
		}
		data, err := unlessStopped(ctx, func() (content.Source, error) {
			drawn, err := recipe.Draw(ctx, shape.NewSeed(seed, d.Name, strconv.Itoa(d.round*maxDraws+try)))
			if err != nil {
				return nil, d.Test.Position.Errorf("cannot draw case %s: %w", d.Name, drawError{err})
			}
			return stoppable(ctx, content.Bytes(recipe.Shape.Write(drawn))), nil
		})
		if err != nil {
			return err
		}
		if rejection, err = b.AskValidators(ctx, d.Name, data); err != nil {
			return err
		}
		if rejection == "" {
			entry := LedgerEntry{From: fromDescription, Key: b.inputKey(d)}
			return b.stage(d, course.StdinPart(data), entry)
		}
	}
	return d.Test.Position.Errorf("cannot draw case %s: %w; change the entry's ranges or weights, or write a generator",
		d.Name, drawError{fmt.Errorf("in %d draws, %s", maxDraws, rejection)})
}

func (b *Build) runGenerator(ctx context.Context, d *Case) error {
	entry := LedgerEntry{From: d.Test.Generator.Program, Key: b.inputKey(d)}
	_, err := b.RunGenerator(ctx, d.Test, d.Name, b.seedOf(d), func(output content.Source) error {
		return b.stage(d, course.StdinPart(stoppable(ctx, output)), entry)
	})
	return err
}

func (b *Build) seedOf(d *Case) shape.Seed { return shape.NewSeed(b.Problem.Course.Seed, d.Name) }

// inputKey names all that a generated input is made from.
func (b *Build) inputKey(d *Case) content.Digest {
	return stored.InputKey(b.stdinKey(d), d.Test.Given)
}

func (b *Build) stdinKey(d *Case) content.Digest {
	if d.Test.Generator == nil {
		return b.drawnKey(d.Test.Key)
	}
	source, _ := b.Problem.Programs().LoadHelper(*d.Test.Generator) // One that cannot be read matches no key.
	return stored.GeneratorKey(source.Files, reference.GeneratorArgs(d.Test, b.seedOf(d)))
}

func (b *Build) validate(ctx context.Context, d *Case, input content.Source) error {
	line, cause, err := b.readInput(ctx, d, input)
	if err == nil && cause == "" && (d.Test == nil || d.Test.Generator != nil || d.Test.IsSpeltOut()) {
		cause, err = b.AskValidators(ctx, d.Name, input)
	}
	switch {
	case err != nil || cause == "":
	case d.Test == nil:
		at := fault.Position{File: b.Problem.Course.Show(d.Input), Line: line}
		d.fail(result.CheckInput, at, "case %s is not valid: %s", d.Name, cause)
	case line > 0:
		d.fail(result.CheckInput, d.Test.Position, "case %s is not valid: line %d: %s", d.Name, line, cause)
	default:
		d.fail(result.CheckInput, d.Test.Position, "case %s is not valid: %s", d.Name, cause)
	}
	return err
}

// readInput says where and how an input breaks the description or the signature, if it does.
func (b *Build) readInput(
	ctx context.Context, d *Case, input content.Source,
) (line int, cause string, err error) {
	description := b.Problem.ShapeFor(d.Name)
	checker, checks := b.Problem.Kind.(kind.CaseChecker)
	if description == nil && !checks {
		return 0, "", nil
	}
	data, err := input.ReadAll()
	switch {
	case err != nil:
	case description != nil:
		var read shape.Input
		read, err = unlessStopped(ctx, func() (shape.Input, error) { return description.Read(data, d.Reached) })
		d.Size = description.Size(read).Count
	default:
		err = checker.CheckInput(content.Bytes(data))
	}
	if v, ok := errors.AsType[*shape.Violation](err); ok {
		return v.Line, v.Error(), nil
	}
	if v, ok := errors.AsType[*value.LineError](err); ok {
		return v.Line, v.Cause.Error(), nil
	}
	return 0, "", err
}
