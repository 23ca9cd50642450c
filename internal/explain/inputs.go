package explain

import (
	"context"
	"fmt"
	"io"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/course/shape"
)

// widths are how far above their lower bounds the sizes of a sweep's batches may lie.
var widths = []uint64{1, 2, 3, 4, 5, 7, 10, 16, 40}

const (
	// batchDraws is how many inputs are drawn for one batch. Some are alike, or not valid.
	batchDraws = 60
	// reseeds is how many inputs each of the problem's own tests adds to a sweep.
	reseeds = 4
)

// batchesPerSweep counts the widths, and one batch from the problem's own tests.
var batchesPerSweep = len(widths) + 1

func (o *Oracle) seed(parts ...any) shape.Seed { return shape.NewSeed(o.Seed, fmt.Sprintln(parts...)) }

// batch is the nth batch of small inputs, smallest first. The batches go through the widths again and again.
func (o *Oracle) batch(ctx context.Context, n int) ([]*Probe, error) {
	return o.batches.Get(content.Key(n), func() ([]*Probe, error) {
		step := n % batchesPerSweep
		if step == len(widths) {
			return o.reseed(ctx, n)
		}
		return o.drawBatch(ctx, n, widths[step])
	})
}

// drawBatch draws the nth batch from the description, if there is one.
func (o *Oracle) drawBatch(ctx context.Context, n int, width uint64) ([]*Probe, error) {
	description := o.Problem.Shape
	if description == nil {
		return nil, nil
	}
	var probes []*Probe
	if n == 0 {
		probes = append(probes, o.drawExtreme(ctx, shape.Smallest))
	}
	for i := 0; i < batchDraws && ctx.Err() == nil; i++ {
		recipe := description.Varied(width, o.seed("recipe", n, i))
		probes = append(probes, o.draw(ctx, recipe, o.seed(n, i)))
	}
	return sorted(probes), ctx.Err()
}

func (o *Oracle) drawExtreme(ctx context.Context, extreme shape.Extreme) *Probe {
	recipe := shape.Recipe{Shape: o.Problem.Shape, Extremes: []shape.Extreme{extreme}}
	return o.draw(ctx, recipe, o.seed())
}

// draw returns nil if the recipe cannot be met.
func (o *Oracle) draw(ctx context.Context, recipe shape.Recipe, seed shape.Seed) *Probe {
	input, err := recipe.Draw(ctx, seed)
	if err != nil {
		return nil
	}
	return o.probeOf(input)
}

func seededTests(p *course.Problem) []course.Test {
	var tests []course.Test
	for _, test := range p.Tests {
		if !test.Usual && test.Given == nil && takesSeed(test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// reseed makes the problem's own tests again with new seeds. Where there is a
// description it keeps to those whose cases are small.
func (o *Oracle) reseed(ctx context.Context, n int) (probes []*Probe, err error) {
	for i, test := range seededTests(o.Problem) {
		for try := 0; try < reseeds && o.mayBeSmall(test); try++ {
			probe, err := o.makeQuickly(ctx, test, o.seed("test", n, i, try))
			if err != nil {
				return nil, err
			}
			probes = append(probes, probe)
			if probe != nil && !isSmall(probe) {
				break
			}
		}
	}
	return sorted(probes), nil
}

// makeQuickly gives up for good on a test that is slow or large, if there is a description to draw from instead.
func (o *Oracle) makeQuickly(ctx context.Context, test course.Test, seed shape.Seed) (*Probe, error) {
	probe, err := o.makeInput(ctx, test, seed)
	if o.Problem.Shape != nil && probe != nil && (probe.cost > baseSearchLimit || !isSmall(probe)) {
		o.slowTests.Store(test.Names[0], true)
	}
	return probe, err
}

// mayBeSmall reports whether a test is worth making again for a sweep of small inputs.
func (o *Oracle) mayBeSmall(test course.Test) bool {
	if _, slow := o.slowTests.Load(test.Names[0]); slow {
		return false
	}
	if o.Problem.Shape == nil {
		return true
	}
	c, found := o.Plan.Case(test.Names[0])
	if !found {
		return len(test.Names) > 1
	}
	input := o.Plan.Store.Open(c.Input)
	defer input.Close()
	length, _ := io.CopyN(io.Discard, input, smallSize)
	return length < smallSize
}

// makeInput draws a test's input, or runs its generator.
func (o *Oracle) makeInput(ctx context.Context, test course.Test, seed shape.Seed) (*Probe, error) {
	if test.Generator == nil {
		return o.draw(ctx, test.Recipe, seed), ctx.Err()
	}
	var probe *Probe
	cost, err := o.programs.RunGenerator(ctx, &test, test.Names[0], seed, func(output content.Source) error {
		input, err := o.Problem.CaseFolder().Tidied(course.StdinPart(output)).Data.ReadAll()
		probe = o.Read(input)
		return err
	})
	if probe == nil {
		return nil, err
	}
	return &Probe{Input: probe.Input, Size: probe.Size, cost: cost}, err
}

// large is the nth of the large inputs: the description's extremes, and then the
// problem's tests whose cases are missing. It returns nil past the last.
func (o *Oracle) large(ctx context.Context, n int) ([]*Probe, error) {
	var tests []course.Test
	if o.Problem.Shape != nil {
		for _, recipe := range o.Problem.Shape.Large() {
			tests = append(tests, course.Test{Recipe: recipe})
		}
	}
	for _, test := range o.Problem.Tests {
		if test.Usual || test.Given != nil {
			continue
		}
		if _, stored := o.Plan.Case(test.Names[0]); !stored {
			tests = append(tests, test)
		}
	}
	if n >= len(tests) || o.Against != nil {
		return nil, nil
	}
	return o.batches.Get(content.Key("large", n), func() ([]*Probe, error) {
		probe, err := o.makeInput(ctx, tests[n], o.seed("large", n))
		return sorted([]*Probe{probe}), err
	})
}

// stored makes a probe of one of the problem's cases. It returns nil if the case is not valid.
func (o *Oracle) stored(name string) (*Probe, error) {
	c, found := o.Plan.Case(name)
	if !found {
		return nil, fault.Machine(fmt.Errorf("the plan has no case %s", name))
	}
	input, err := o.Plan.Store.Source(c.Input).ReadAll()
	read := o.Read(input)
	if err != nil || read == nil {
		return nil, err
	}
	probe := &Probe{Input: input, Size: read.Size}
	if !c.Public {
		probe.secretLength = len(input)
	}
	if o.practice != nil {
		probe.known = new(answer)
		probe.known.expected, err = o.Plan.Store.Source(c.Output).ReadAll()
	}
	return probe, err
}

// takesSeed reports whether another seed can give a test another input.
func takesSeed(test course.Test) bool {
	if test.Generator == nil {
		return true
	}
	return strings.Contains(strings.Join(test.Generator.Args, " "), course.SeedWord)
}

// smallestSize is that of the description's smallest input, or 0 if that is not known.
func (o *Oracle) smallestSize(ctx context.Context) int64 {
	if o.Problem.Shape == nil {
		return 0
	}
	if smallest := o.drawExtreme(ctx, shape.Smallest); smallest != nil && smallest.Size.Unit != "" {
		return smallest.Size.Count
	}
	return 0
}
