package shape

// Varied is a recipe whose sizes lie within width of their lower bounds. The
// seed picks its density, its range of values and its extremes, so that many
// seeds together try the kinds of input on which programs go wrong.
func (s *Shape) Varied(width uint64, seed Seed) Recipe {
	r := &random{state: uint64(seed)}
	recipe := Recipe{
		Shape:      s,
		SizeWidth:  width,
		ValueWidth: oneOf[uint64](r, 1, 2, 3, width+1, width+1, 2*width+2, 20, 100, 0, 0),
		Skew:       oneOf(r, 0, 0, 25, 60, 60, 70, 70, 80, 90),
	}
	if r.below(3) == 0 {
		recipe.Extremes = append(recipe.Extremes, Largest)
	}
	if r.below(4) == 0 {
		extreme := oneOf(r, Lowest, Highest, Highest, Equal, Sorted, Reversed, Path, Star, Single, Winding)
		recipe.Extremes = append(recipe.Extremes, extreme)
	}
	if len(recipe.Extremes) < 2 && r.below(4) == 0 {
		extreme := oneOf(r, Edges, Scattered, Wide, Narrow, Palindrome, Periodic, Phased)
		recipe.Extremes = append(recipe.Extremes, extreme)
	}
	if r.below(8) == 0 {
		recipe.Extremes = append(recipe.Extremes, Nearly)
	}
	if s.calls.countPath() != "" {
		recipe.recall = oneOf(r, 0, 30, 60)
		recipe.calls = oneOf(r, 0, 2*width+2, 4*width+4)
	}
	return recipe
}

func oneOf[T any](r *random, choices ...T) T { return choices[r.below(len(choices))] }

// Large lists recipes for the largest inputs, and for some of a tenth to a third of their sizes.
func (s *Shape) Large() []Recipe {
	var recipes []Recipe
	for _, width := range []uint64{300, 0} {
		for _, batch := range s.Usual() {
			if recipe := batch.Recipe; recipe.has(Largest) {
				recipe.SizeWidth = width
				recipes = append(recipes, recipe)
			}
		}
	}
	return recipes
}
