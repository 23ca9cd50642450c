package shape

import (
	"math"
	"slices"

	"gavel/internal/document"
	"gavel/internal/text"
)

// Extreme is a way to lean a draw.
type Extreme string

// The extremes.
const (
	// Smallest puts every number at its lower bound.
	Smallest Extreme = "smallest"
	// Largest puts sizes, and numbers that stand alone, at their upper bounds.
	Largest Extreme = "largest"
	// Single makes an input of several tests hold as few as it can.
	Single Extreme = "single"
	// Lowest and Highest put every element at one of its bounds.
	Lowest  Extreme = "lowest"
	Highest Extreme = "highest"
	// Equal, Sorted and Reversed order the elements of each list and string.
	Equal    Extreme = "equal"
	Sorted   Extreme = "sorted"
	Reversed Extreme = "reversed"
	// Path and Star give trees and graphs that outline.
	Path Extreme = "path"
	Star Extreme = "star"
	// Winding makes a grid one corridor of its first symbol, between rows of its last.
	Winding Extreme = "winding"
)

// Recipe says how to draw inputs.
type Recipe struct {
	// Shape is the description, perhaps narrowed.
	Shape    *Shape
	Extremes []Extreme
	// SizeWidth, if not 0, keeps sizes within this much of their lower bounds.
	SizeWidth uint64
	// ValueWidth, if not 0, keeps other numbers to this many steps, near zero.
	ValueWidth uint64
	// Skew, if not 0, is the percentage of symbols that are their alphabet's first.
	Skew int
	// weights holds running totals of each symbol's weight, by path.
	weights map[string][]uint64
}

// ParseRecipe reads the drawing keys of a `tests:` entry. Any of them may be absent.
func (s *Shape) ParseRecipe(ranges, extremes, weights document.Node) (Recipe, error) {
	narrow, err := s.Narrow(ranges, document.Node{})
	if err != nil {
		return Recipe{}, err
	}
	r := Recipe{Shape: narrow, weights: map[string][]uint64{}}
	if err := document.List(&r.Extremes, readExtreme)(extremes); err != nil {
		return Recipe{}, err
	}
	return r, weights.EachPair(r.readWeights)
}

func readExtreme(into *Extreme) document.Reader {
	return document.Choice(into,
		Smallest, Largest, Single, Lowest, Highest, Equal, Sorted, Reversed, Path, Star, Winding)
}

func alphabetOf(k kind) *alphabet {
	switch k := k.(type) {
	case *symbolKind:
		return &k.alphabet
	case *stringKind:
		return &k.chars
	case *listKind:
		return alphabetOf(k.of)
	case *tableKind:
		return alphabetOf(k.of)
	}
	return nil
}

func (r *Recipe) readWeights(pair document.Pair) error {
	f := r.Shape.field(pair.Name)
	if f == nil {
		return pair.Key.Errorf("input has no name %q; %s; write weights like {board: {0: 3, 1: 1}}",
			pair.Name, text.Suggest(pair.Name, r.Shape.paths()))
	}
	a := alphabetOf(f.kind)
	if a == nil {
		return pair.Key.Errorf(
			"%s is not a grid, a string or a choice, so it has no symbols to weigh; narrow it with random:", pair.Name)
	}
	totals := make([]uint64, len(a.symbols))
	err := pair.Value.EachPair(func(entry document.Pair) error {
		i := slices.Index(a.symbols, entry.Name)
		if i < 0 {
			return entry.Key.Errorf("%q is not one of the symbols of %s, which are %s", entry.Name, pair.Name, a.spelt)
		}
		var weight float64
		err := document.Amount(&weight)(entry.Value)
		totals[i] = uint64(math.Round(min(weight, 1e8) * 1e6))
		return err
	})
	if err != nil {
		return err
	}
	for i := 1; i < len(totals); i++ {
		totals[i] += totals[i-1]
	}
	if totals[len(totals)-1] == 0 {
		return pair.Value.Errorf("give some symbol a weight above 0")
	}
	r.weights[f.path] = totals
	return nil
}

// Loosened is the recipe without the extremes that fix values, for when a validator has rejected all that they give.
func (r Recipe) Loosened() Recipe {
	if r.has(Smallest) {
		r.SizeWidth = 1
		r.ValueWidth = 3
	}
	r.Extremes = (&drawer{Recipe: r}).plain().Extremes
	return r
}
