package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/course/stored"
	"gavel/internal/course/value"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// A drawn input that a validator rejects is drawn again, at first by the same recipe and then by a looser one.
const (
	strictDraws = 20
	maxDraws    = 300
)

// make makes and checks one case. What is wrong with the case becomes its findings.
func (g *generation) make(ctx context.Context, d *draft) (err error) {
	defer fault.Recover(&err)
	if d.test != nil {
		if err := g.makeInput(ctx, d); err != nil {
			return err
		}
		g.yieldToWritten(d)
	}
	parts := g.parts(d)
	input := stoppable(ctx, course.JoinInput(parts))
	if d.inputDigest, err = input.Digest(); err != nil {
		return err
	}
	d.reached = shape.Reached{}
	// A description and a validator speak of standard input, which a case with arguments need not have.
	if stdin := findPart(parts, course.Slot{Role: course.Stdin}); stdin != nil {
		err = g.validate(ctx, d, stdin.Data)
	}
	if err != nil || len(d.findings) > 0 {
		return err
	}
	return g.makeOutput(ctx, d, input)
}

func findPart(parts []course.Part, slot course.Slot) *course.Part {
	if i := slices.IndexFunc(parts, func(part course.Part) bool { return part.Slot == slot }); i >= 0 {
		return &parts[i]
	}
	return nil
}

// yieldToWritten drops each made input that a person has written too.
// Such a file is not known to be gen's, so it stays a person's even if it is right.
func (g *generation) yieldToWritten(d *draft) {
	written := g.problem.Parts(d.Case)
	d.made = slices.DeleteFunc(d.made, func(s *staged) bool {
		theirs := findPart(written, slotOf(s.name))
		if theirs == nil {
			return false
		}
		if digest, _ := theirs.Data.Digest(); digest != s.entry.SHA256 {
			d.fail(result.CheckStale, fault.In(theirs.Shown),
				"case %s is stale: this file was written or changed by hand, "+
					"and tests makes a case of the same name; rename it to keep it, or delete it", d.Name)
		}
		return true
	})
}

func (d *draft) fail(check result.Check, at fault.Position, format string, args ...any) {
	d.findings = append(d.findings, newFinding(result.SeverityError, check, at, d.Name, format, args...))
}

func (g *generation) makeInput(ctx context.Context, d *draft) error {
	if d.test.Given != nil {
		if err := g.stageGiven(d); err != nil {
			return err
		}
	}
	switch {
	case d.test.Generator != nil:
		return g.runGenerator(ctx, d)
	case d.test.IsSpeltOut():
		return nil
	}
	return g.drawInput(ctx, d)
}

func (g *generation) stageGiven(d *draft) error {
	parts := course.SplitInput(*d.test.Given)
	// A case with no arguments and no files still needs a file to be found by.
	if len(parts) == 0 && d.test.IsSpeltOut() {
		parts = append(parts, course.StdinPart(content.Bytes(nil)))
	}
	for _, part := range parts {
		if err := g.stage(d, part, ledgerEntry{From: "its entry under tests", Key: g.inputKey(d)}); err != nil {
			return err
		}
	}
	return nil
}

func (g *generation) drawInput(ctx context.Context, d *draft) error {
	recipe, seed := d.test.Recipe, g.problem.Course.Seed
	var rejection string
	for try := range maxDraws {
		if try == strictDraws {
			recipe = recipe.Loosened()
		}
		data, err := unlessStopped(ctx, func() (content.Source, error) {
			drawn, err := recipe.Draw(ctx, shape.NewSeed(seed, d.Name, strconv.Itoa(try)))
			if err != nil {
				return nil, d.test.Position.Errorf("cannot draw case %s: %w", d.Name, err)
			}
			return stoppable(ctx, content.Bytes(recipe.Shape.Write(drawn))), nil
		})
		if err != nil {
			return err
		}
		if rejection, err = g.AskValidators(ctx, d.Name, data); err != nil {
			return err
		}
		if rejection == "" {
			entry := ledgerEntry{From: "the description of the input", Key: g.inputKey(d)}
			return g.stage(d, course.StdinPart(data), entry)
		}
	}
	return d.test.Position.Errorf(
		"cannot draw case %s: in %d draws, %s; change the entry's ranges or weights, or write a generator",
		d.Name, maxDraws, rejection)
}

func (g *generation) runGenerator(ctx context.Context, d *draft) error {
	entry := ledgerEntry{From: d.test.Generator.Program, Key: g.inputKey(d)}
	_, err := g.RunGenerator(ctx, d.test, d.Name, g.seedOf(d), func(output content.Source) error {
		return g.stage(d, course.StdinPart(stoppable(ctx, output)), entry)
	})
	return err
}

func (g *generation) seedOf(d *draft) shape.Seed { return shape.NewSeed(g.problem.Course.Seed, d.Name) }

// inputKey names all that a generated input is made from.
func (g *generation) inputKey(d *draft) content.Digest {
	return stored.InputKey(g.stdinKey(d), d.test.Given)
}

func (g *generation) stdinKey(d *draft) content.Digest {
	if d.test.Generator == nil {
		return content.Key(g.problem.Course.Seed, d.test.Key)
	}
	source, _ := g.problem.LoadHelper(*d.test.Generator) // One that cannot be read matches no key.
	return stored.GeneratorKey(source.Files, generatorArgs(d.test, g.seedOf(d)))
}

// describe says how a run of one of the course's own programs failed.
func describe(c result.Case) string {
	message := c.Message
	if d := c.Detail; d != nil {
		if d.Expected != "" || d.Actual != "" {
			message += fmt.Sprintf(": the file has %q, and it gives %q", d.Expected, d.Actual)
		}
		for _, said := range []string{d.Test, d.Checker, program.Tail(d.Stderr, 600)} {
			message = strings.TrimSpace(message + "\n" + said)
		}
	}
	return message
}

func (g *generation) validate(ctx context.Context, d *draft, input content.Source) error {
	line, cause, err := g.readInput(ctx, d, input)
	if err == nil && cause == "" && (d.test == nil || d.test.Generator != nil || d.test.IsSpeltOut()) {
		cause, err = g.AskValidators(ctx, d.Name, input)
	}
	switch {
	case err != nil || cause == "":
	case d.test == nil:
		at := fault.Position{File: g.problem.Course.Show(d.Input), Line: line}
		d.fail(result.CheckInput, at, "case %s is not valid: %s", d.Name, cause)
	case line > 0:
		d.fail(result.CheckInput, d.test.Position, "case %s is not valid: line %d: %s", d.Name, line, cause)
	default:
		d.fail(result.CheckInput, d.test.Position, "case %s is not valid: %s", d.Name, cause)
	}
	return err
}

// readInput says where and how an input breaks the description or the signature, if it does.
func (g *generation) readInput(
	ctx context.Context, d *draft, input content.Source,
) (line int, cause string, err error) {
	description, function := g.problem.ShapeFor(d.Name), g.problem.Function
	if description == nil && function == nil {
		return 0, "", nil
	}
	data, err := input.ReadAll()
	switch {
	case err != nil:
	case description != nil:
		var read shape.Input
		read, err = unlessStopped(ctx, func() (shape.Input, error) { return description.Read(data, d.reached) })
		d.size = description.Size(read).Count
	default:
		_, err = function.ParseCalls(data)
	}
	if v, ok := errors.AsType[*shape.Violation](err); ok {
		return v.Line, v.Error(), nil
	}
	if v, ok := errors.AsType[*value.LineError](err); ok {
		return v.Line, v.Cause.Error(), nil
	}
	return 0, "", err
}
