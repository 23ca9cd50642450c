package author

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/shape"
	"gavel/internal/value"
)

// A drawn input that a validator rejects is drawn again, at first by the same recipe and then by a looser one.
const (
	strictDraws = 20
	maxDraws    = 300
)

// make makes and checks one case. What is wrong with the case becomes its findings.
func (g *generation) make(ctx context.Context, d *draft) (err error) {
	defer fault.Recover(&err)
	input := g.problem.Read(d.Input)
	if d.test != nil {
		if err := g.makeInput(ctx, d); err != nil {
			return err
		}
		input = d.input.source
	}
	input = stoppable(ctx, input)
	if d.inputDigest, err = input.Digest(); err != nil {
		return err
	}
	if d.test != nil && d.Input != "" {
		// The file is not known to be gen's, so it stays a person's even if it is right.
		if theirs, _ := g.problem.Read(d.Input).Digest(); theirs != d.inputDigest {
			d.fail(result.CheckStale, fault.In(g.problem.Course.Show(d.Input)),
				"case %s is stale: this file was written or changed by hand, and tests makes a case of the same name; rename it to keep it, or delete it", d.Name)
		}
		d.input = nil
	}
	d.reached = shape.Reached{}
	if err := g.validate(ctx, d, input); err != nil || len(d.findings) > 0 {
		return err
	}
	return g.makeOutput(ctx, d, input)
}

func (d *draft) fail(check result.Check, at fault.Position, format string, args ...any) {
	d.findings = append(d.findings, newFinding(result.SeverityError, check, at, d.Name, format, args...))
}

func (g *generation) makeInput(ctx context.Context, d *draft) error {
	if d.test.Generator != nil {
		return g.runGenerator(ctx, d)
	}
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
			d.input, err = g.stage(d.Name, true, data, ledgerEntry{From: "the description of the input", Key: g.inputKey(d)})
			return err
		}
	}
	return d.test.Position.Errorf("cannot draw case %s: in %d draws, %s; change the entry's ranges or weights, or write a generator", d.Name, maxDraws, rejection)
}

func (g *generation) runGenerator(ctx context.Context, d *draft) error {
	entry := ledgerEntry{From: d.test.Generator.Program, Key: g.inputKey(d)}
	return g.RunGenerator(ctx, d.test, d.Name, g.seedOf(d), func(output content.Source) (err error) {
		d.input, err = g.stage(d.Name, true, stoppable(ctx, output), entry)
		return err
	})
}

func (g *generation) seedOf(d *draft) shape.Seed { return shape.NewSeed(g.problem.Course.Seed, d.Name) }

// inputKey names all that a generated input is made from.
func (g *generation) inputKey(d *draft) content.Digest {
	if d.test.Generator == nil {
		return content.Key(g.problem.Course.Seed, d.test.Key)
	}
	source, _ := g.problem.LoadHelper(*d.test.Generator) // One that cannot be read matches no key.
	return content.Key(source.Files, generatorArgs(d.test, g.seedOf(d)))
}

// describe says how a run of one of the course's own programs failed.
func describe(c result.Case) string {
	message := c.Message
	if d := c.Detail; d != nil {
		if d.Expected != "" || d.Actual != "" {
			message += fmt.Sprintf(": the file has %q, and it gives %q", d.Expected, d.Actual)
		}
		message = strings.TrimSpace(message + "\n" + d.Checker + program.Tail(d.Stderr, 600))
	}
	return message
}

func (g *generation) validate(ctx context.Context, d *draft, input content.Source) error {
	line, cause, err := g.readInput(ctx, d, input)
	if err == nil && cause == "" && (d.test == nil || d.test.Generator != nil) {
		cause, err = g.AskValidators(ctx, d.Name, input)
	}
	switch {
	case err != nil || cause == "":
	case d.test == nil:
		d.fail(result.CheckInput, fault.Position{File: g.problem.Course.Show(d.Input), Line: line}, "case %s is not valid: %s", d.Name, cause)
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
		_, err = function.ParseArguments(data)
	}
	if v, ok := errors.AsType[*shape.Violation](err); ok {
		return v.Line, v.Error(), nil
	}
	if v, ok := errors.AsType[*value.LineError](err); ok {
		return v.Line, v.Cause.Error(), nil
	}
	return 0, "", err
}
