package shape

import (
	"fmt"
	"slices"
)

// fullSize lists the recipes of Large that hold no size back.
func (s *Shape) fullSize() []Recipe {
	return slices.DeleteFunc(s.Large(), func(r Recipe) bool { return r.SizeWidth != 0 })
}

// fieldRedraws draw one field again with each extreme, and leave the others as they are.
func (s *Shape) fieldRedraws() []Mutation {
	var mutations []Mutation
	for _, recipe := range s.fullSize() {
		for _, f := range s.block.fields {
			if f.number() != nil {
				continue
			}
			redraw := func(top *scope, stream *random) {
				if v := drawForMutation(f.kind, recipe, top, stream); v != nil {
					top.names[f.name] = v
				}
			}
			mutations = append(mutations, s.mutation(fmt.Sprint(f.path, " drawn as ", recipe.Extremes), redraw))
		}
	}
	return mutations
}

// drawForMutation returns nil if the recipe cannot be met.
func drawForMutation(k kind, recipe Recipe, in *scope, stream *random) Value {
	v, err := k.draw(&drawer{Recipe: recipe, random: stream, budget: fullBudget()}, in)
	if err != nil {
		return nil
	}
	return v
}

// Starts lists recipes for the inputs that a climb may start from: those of Large, the largest first, and
// the largest with one name leaning. Unlike a mutation, a draw works to meet the conditions.
func (s *Shape) Starts() []Recipe {
	recipes := s.fullSize()
	for _, f := range s.block.all() {
		for l := range f.kind.traits().leanings {
			if recipe, exists := s.leaningRecipe(f, l); exists {
				recipes = append(recipes, recipe)
			}
		}
	}
	smaller := slices.DeleteFunc(s.Large(), func(r Recipe) bool { return r.SizeWidth == 0 })
	return append(recipes, smaller...)
}

func (s *Shape) leaningRecipe(f *field, l leaning) (recipe Recipe, exists bool) {
	recipe = Recipe{Shape: s, Extremes: []Extreme{Largest}}
	if a := f.kind.traits().alphabet; a != nil {
		recipe.weights = map[string][]uint64{f.path: totalsFavouring(a, l.symbol(a))}
		return recipe, true
	}
	declared := f.kind.traits().values
	if declared == nil || l > leanHighest {
		return recipe, false
	}
	end := declared.low
	if l == leanHighest {
		end = declared.high
	}
	recipe.Shape = s.clone()
	recipe.Shape.narrowed[f.path] = append(slices.Clone(s.narrowed[f.path]), span{low: end, high: end})
	return recipe, true
}

// totalsFavouring gives the running totals of weights under which nearly every symbol is one.
func totalsFavouring(a *alphabet, favourite int) []uint64 {
	const odds = 100
	totals := counting[uint64](1, len(a.symbols))
	for i := favourite; i < len(totals); i++ {
		totals[i] += odds * uint64(len(totals))
	}
	return totals
}
