package shape

import "slices"

// A landmark is a value at which programs go wrong: zero or a bound, or a step to either side of one.
type landmark struct {
	name string
	// end is -1 for the lower bound, 1 for the upper one, and 0 for zero.
	end, step int64
}

var landmarks = []landmark{
	{name: "zero"}, {name: "low", end: -1}, {name: "high", end: 1},
	{name: "above-zero", step: 1}, {name: "below-zero", step: -1},
	{name: "above-low", end: -1, step: 1}, {name: "below-high", end: 1, step: -1},
}

// in is the landmark's value in an interval, or the nearest that the interval has.
func (l landmark) in(i interval) int64 {
	n := l.step
	switch {
	case i.width() == 0:
	case l.end < 0:
		n += i.least
	case l.end > 0:
		n += i.most
	}
	return max(i.least, min(i.most, n))
}

// keepAt keeps the width+1 numbers from n on, or else the last ones.
func (i *interval) keepAt(n int64, width uint64) {
	i.least = min(n, i.most-int64(width))
	i.most = i.least + int64(width)
}

func (r *Recipe) markFor(path string) *landmark {
	if path == "" || r.markedPath != "" && r.markedPath != path {
		return nil
	}
	return r.mark
}

func (r *Recipe) dropLandmarks() { r.ties, r.mark, r.mixesLandmarks = 0, nil, false }

// A drawnNumber counts in its last decimal.
type drawnNumber struct {
	units    int64
	decimals int
}

// pickTied often repeats a number of the input, under whichever name that was drawn.
func (d *drawer) pickTied(i interval) int64 {
	const remembered = 16
	fitting := slices.DeleteFunc(slices.Clone(*d.earlier), func(n drawnNumber) bool {
		return n.decimals != i.decimals || n.units < i.least || n.units > i.most
	})
	n := d.pickAfresh(i)
	if len(fitting) > 0 && d.random.below(100) < d.ties {
		n = oneOf(d.random, fitting...).units
		if step := oneOf[int64](d.random, -1, 1); d.nearTies && (step < 0 && n > i.least || step > 0 && n < i.most) {
			n += step
		}
	}
	if drawn := (drawnNumber{units: n, decimals: i.decimals}); len(*d.earlier) < remembered && !slices.Contains(*d.earlier, drawn) {
		*d.earlier = append(*d.earlier, drawn)
	}
	return n
}

// addLandmarks adds small cases with ties, and with the numbers at each landmark: all together, each alone, and mixed.
func (b *batches) addLandmarks() {
	if !b.has.numbers {
		return
	}
	const smallSize, mostAlone = 4, 6
	// An input that is only a few numbers has nothing but their order and their ties to tell programs apart.
	count := 4
	if !b.has.innerValues {
		count = min(4*(len(b.shape.block.fields)-1), 12)
	}
	if count > 0 {
		b.add("ties", count, Recipe{SizeWidth: 6, ValueWidth: 20, ties: 45})
		b.add("near-ties", 2, Recipe{SizeWidth: 6, ValueWidth: 20, ties: 60, nearTies: true})
	}
	b.add("bounds", 2, Recipe{SizeWidth: 6, mixesLandmarks: true})
	var alone []*field
	for _, f := range b.shape.block.fields {
		if _, isFloat := f.kind.(*floatKind); isFloat || f.number() != nil && f.number().role() == roleOuter {
			alone = append(alone, f)
		}
	}
	for i, mark := range landmarks {
		if b.hasOwnValue(i, "") {
			b.add(mark.name, 1, Recipe{SizeWidth: smallSize, mark: &mark})
		}
	}
	for _, f := range alone[:min(len(alone), mostAlone)] {
		for i, mark := range landmarks[:3] {
			if len(b.shape.block.fields) > 1 && b.hasOwnValue(i, f.path) {
				b.add(b.freeName(mark.name+"-", f.name), 1, Recipe{SizeWidth: smallSize, ValueWidth: 20, mark: &mark, markedPath: f.path})
			}
		}
	}
}

// hasOwnValue reports whether a landmark differs from those before it, for the number at a path or with "" for any.
func (b *batches) hasOwnValue(place int, path string) bool {
	return slices.ContainsFunc(b.shape.block.all(), func(f *field) bool {
		bounds := f.kind.traits().values
		if bounds == nil || f.kind.traits().alphabet != nil || isSize(f) || path != "" && f.path != path {
			return false
		}
		i := interval{least: bounds.low.atLowest(), most: b.shape.highest(bounds.high)}
		isSame := func(other landmark) bool { return other.in(i) == landmarks[place].in(i) }
		return i.least > i.most || !slices.ContainsFunc(landmarks[:place], isSame)
	})
}

// Small is a recipe for small inputs. Over many seeds, it has all the kinds that the default cases and a search have.
func (s *Shape) Small(seed Seed) Recipe {
	r := &random{state: ^uint64(seed)}
	recipe := s.Varied(oneOf[uint64](r, 2, 4, 6), seed)
	switch r.below(4) {
	case 0:
		recipe.ties = oneOf(r, 30, 60)
		recipe.nearTies = r.below(4) == 0
	case 1:
		recipe = Recipe{Shape: s, SizeWidth: recipe.SizeWidth, mixesLandmarks: r.below(3) == 0}
	}
	return recipe
}
