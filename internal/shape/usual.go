package shape

// Batch is some inputs of one recipe.
type Batch struct {
	Name   string
	Count  int
	Recipe Recipe
}

// features says which sorts of value a description has, and so which extremes are worth drawing.
type features struct {
	sequences, symbols, grids, graphs bool
	// severalTests says that one input holds several tests.
	severalTests bool
}

func (s *Shape) features() features {
	var has features
	s.block.each(func(f *field) {
		if alphabetOf(f.kind) != nil {
			has.symbols = true
		}
		switch k := f.kind.(type) {
		case *listKind, *stringKind:
			has.sequences = true
		case *tableKind:
			has.sequences = true
			has.grids = has.grids || k.cells != nil
		case *graphKind:
			has.graphs = true
		case *intKind:
			has.severalTests = has.severalTests || k.countsTests
		}
	})
	return has
}

// Usual is a set of tests for any description: small inputs, where mistakes in
// logic show, and the extremes that its kinds have.
func (s *Shape) Usual() []Batch {
	var batches []Batch
	add := func(name string, count int, r Recipe, extremes ...Extreme) {
		r.Shape = s
		r.Extremes = extremes
		batches = append(batches, Batch{Name: name, Count: count, Recipe: r})
	}
	has := s.features()
	add("smallest", 1, Recipe{}, Smallest)
	add("tiny", 6, Recipe{SizeWidth: 5, ValueWidth: 6})
	add("small", 4, Recipe{SizeWidth: 20, ValueWidth: 100})
	add("medium", 3, Recipe{SizeWidth: 300})
	add("largest", 1, Recipe{}, Largest)
	add("lowest", 1, Recipe{}, Largest, Lowest)
	add("highest", 1, Recipe{}, Largest, Highest)
	if has.sequences {
		add("equal", 1, Recipe{}, Largest, Equal)
		add("sorted", 1, Recipe{}, Largest, Sorted)
		add("reversed", 1, Recipe{}, Largest, Reversed)
	}
	if has.symbols {
		add("sparse", 3, Recipe{SizeWidth: 20, Skew: 75})
		add("largest-sparse", 1, Recipe{Skew: 80}, Largest)
	}
	if has.graphs {
		add("path", 1, Recipe{}, Largest, Path, Highest)
		add("star", 1, Recipe{}, Largest, Star)
	}
	if has.severalTests {
		add("single", 1, Recipe{}, Largest, Single)
	}
	return batches
}
