package explain

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/shape"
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

func sorted(probes []*Probe) []*Probe {
	probes = slices.DeleteFunc(probes, func(p *Probe) bool { return p == nil })
	slices.SortFunc(probes, (*Probe).Compare)
	return slices.CompactFunc(probes, func(a, b *Probe) bool { return a.Compare(b) == 0 })
}

// batch is the nth batch of small inputs, smallest first. The batches go through the widths again and again.
func (o *Oracle) batch(ctx context.Context, n int) ([]*Probe, error) {
	return o.batches.Get(content.Key(n), func() (probes []*Probe, err error) {
		step, description := n%batchesPerSweep, o.Problem.Shape
		if step == len(widths) {
			return o.reseed(ctx, n)
		}
		if description == nil {
			return nil, nil
		}
		if n == 0 {
			probes = append(probes, o.draw(shape.Recipe{Shape: description, Extremes: []shape.Extreme{shape.Smallest}}, o.seed()))
		}
		for i := 0; i < batchDraws && ctx.Err() == nil; i++ {
			probes = append(probes, o.draw(description.Varied(widths[step], o.seed("recipe", n, i)), o.seed(n, i)))
		}
		return sorted(probes), ctx.Err()
	})
}

// draw returns nil if the recipe cannot be met.
func (o *Oracle) draw(recipe shape.Recipe, seed shape.Seed) *Probe {
	input, err := recipe.Draw(seed)
	if err != nil {
		return nil
	}
	return o.written(input)
}

func (o *Oracle) seededTests() []course.Test {
	return slices.DeleteFunc(slices.Clone(o.Problem.Tests), func(test course.Test) bool { return test.Usual || !seeded(test) })
}

// reseed makes the problem's own tests again with new seeds. Where there is a
// description it keeps to those whose cases are small.
func (o *Oracle) reseed(ctx context.Context, n int) (probes []*Probe, err error) {
	for i, test := range o.seededTests() {
		for try := 0; try < reseeds && o.mayBeSmall(test); try++ {
			probe, err := o.makeQuickly(ctx, test, o.seed("test", n, i, try))
			if err != nil {
				return nil, err
			}
			if probe != nil && len(probe.Input) > rememberedSize {
				try = reseeds
			}
			probes = append(probes, probe)
		}
	}
	return sorted(probes), nil
}

// makeQuickly gives up for good on a generator that is slow, if there is a description to draw from instead.
func (o *Oracle) makeQuickly(ctx context.Context, test course.Test, seed shape.Seed) (*Probe, error) {
	if o.Problem.Shape == nil {
		return o.make(ctx, test, seed)
	}
	quick, cancel := context.WithTimeout(ctx, basePatience)
	defer cancel()
	probe, err := o.make(quick, test, seed)
	if quick.Err() != nil && ctx.Err() == nil {
		o.slow.Store(test.Names[0], true)
		err = nil
	}
	return probe, err
}

func (o *Oracle) mayBeSmall(test course.Test) bool {
	if _, slow := o.slow.Load(test.Names[0]); slow {
		return false
	}
	i := slices.IndexFunc(o.Plan.Cases(), func(c engine.Case) bool { return c.Name == test.Names[0] })
	if o.Problem.Shape == nil {
		return true
	}
	if i < 0 {
		return len(test.Names) > 1
	}
	input := o.Plan.Store.Open(o.Plan.Cases()[i].Input)
	defer input.Close()
	length, _ := io.CopyN(io.Discard, input, rememberedSize)
	return length < rememberedSize
}

func (o *Oracle) make(ctx context.Context, test course.Test, seed shape.Seed) (probe *Probe, err error) {
	if test.Generator == nil {
		return o.draw(test.Recipe, seed), ctx.Err()
	}
	err = o.programs.RunGenerator(ctx, &test, test.Names[0], seed, func(output content.Source) error {
		var input bytes.Buffer
		raw := output.Open()
		defer raw.Close()
		err := o.Problem.Course.Encoding.Tidy(&input, raw, o.Problem.Tidiness(true))
		probe = o.Read(input.Bytes())
		return err
	})
	return probe, err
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
		if !test.Usual && !slices.ContainsFunc(o.Plan.Cases(), func(c engine.Case) bool { return c.Name == test.Names[0] }) {
			tests = append(tests, test)
		}
	}
	if n >= len(tests) {
		return nil, nil
	}
	return o.batches.Get(content.Key("large", n), func() ([]*Probe, error) {
		probe, err := o.make(ctx, tests[n], o.seed("large", n))
		return sorted([]*Probe{probe}), err
	})
}

// stored makes a probe of one of the problem's cases, with its stored answer. It returns nil if the case is not valid.
func (o *Oracle) stored(name string) (*Probe, error) {
	c := o.Plan.Cases()[slices.IndexFunc(o.Plan.Cases(), func(c engine.Case) bool { return c.Name == name })]
	input, err := o.Plan.Store.Source(c.Input).ReadAll()
	read := o.Read(input)
	if err != nil || read == nil {
		return nil, err
	}
	probe := &Probe{Input: input, Size: read.Size}
	if !c.Public {
		probe.secret = len(input)
	}
	return probe, nil
}
