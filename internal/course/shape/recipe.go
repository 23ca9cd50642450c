package shape

import (
	"gavel/internal/base/text"
	"gavel/internal/course/document"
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
	// Many makes an input hold as many tests as it can, all small.
	Many Extreme = "many"
	// Edges puts each number at or near one of its bounds, where sums and products overflow.
	Edges Extreme = "edges"
	// Scattered makes numbers of every magnitude equally likely.
	Scattered Extreme = "scattered"
	// Wide and Narrow act on each pair of numbers that stands for a range.
	Wide   Extreme = "wide"
	Narrow Extreme = "narrow"
	// Palindrome and Periodic order the elements of each list and string.
	Palindrome Extreme = "palindrome"
	Periodic   Extreme = "periodic"
	// Nearly changes one element of each list and string, after the other extremes have acted.
	Nearly Extreme = "nearly"
	// Quicksort orders each list so that a quicksort with a fixed choice of pivot takes quadratic time.
	Quicksort Extreme = "quicksort"
	// Collisions fills each list with numbers that collide in a standard hash table.
	Collisions Extreme = "collisions"
	// Phased makes the first half of a repeat's commands the one that fills a container.
	Phased Extreme = "phased"
)

// Extremes lists them all.
func Extremes() []Extreme {
	return []Extreme{
		Smallest, Largest, Single, Lowest, Highest, Equal, Sorted, Reversed, Path, Star, Winding,
		Many, Edges, Scattered, Wide, Narrow, Palindrome, Periodic, Nearly, Quicksort, Collisions, Phased,
	}
}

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
	// ties is the percentage of numbers that are an earlier one again, or with nearTies next to one.
	ties     int
	nearTies bool
	// mark, if not nil, is the value of the number at markedPath, or with "" of every number.
	mark       *landmark
	markedPath string
	// mixesLandmarks puts each number at some landmark.
	mixesLandmarks bool
	// yielding names the sizes that stay at their lower bounds, to leave room for a later one.
	yielding []string
	// mayDropWeights says that the weights give way if a condition cannot be met with them.
	mayDropWeights bool
	// freesOuter keeps Largest to the sizes.
	freesOuter bool
	// calls, if not 0, is about how many calls of a class there are, whatever the other sizes.
	calls uint64
	// recall is the percentage of a call's arguments that are those of an earlier call.
	recall int
	// drains makes Phased fill a container for a shorter time, and then hardly at all.
	drains bool
	// variant, if not 0, picks one of the forms of an extreme that has several, counted from 1.
	variant int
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
	return document.Choice(into, Extremes()...)
}

func (r *Recipe) readWeights(pair document.Pair) error {
	f := r.Shape.field(pair.Name)
	if f == nil {
		return pair.Key.Errorf("input has no name %q; %s; write weights like {board: {0: 3, 1: 1}}",
			pair.Name, text.Suggest(pair.Name, r.Shape.paths()))
	}
	a := f.kind.traits().alphabet
	if a == nil {
		return pair.Key.Errorf(
			"%s is not a grid, a string or a choice, so it has no symbols to weigh; narrow it with random:", pair.Name)
	}
	totals, err := a.readWeights(pair.Value, 0)
	r.weights[f.path] = totals
	return err
}

// Loosened is the recipe without the extremes that fix values, for when a validator has rejected all that they give.
func (r Recipe) Loosened() Recipe {
	if r.has(Smallest) {
		r.SizeWidth = 1
		r.ValueWidth = 3
	}
	r.Extremes = (&drawer{Recipe: r}).plain().Extremes
	r.dropWishes()
	r.dropLandmarks()
	return r
}

// dropWishes forgets what a default case asks for and the manifest never did, so that the case does not fail for it.
func (r *Recipe) dropWishes() {
	r.yielding = nil
	if r.mayDropWeights {
		r.weights = nil
	}
}
