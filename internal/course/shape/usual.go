package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Batch is some inputs of one recipe.
type Batch struct {
	Name   string
	Count  int
	Recipe Recipe
}

// batches collects a description's default cases.
type batches struct {
	shape *Shape
	has   features
	list  []Batch
}

func (b *batches) add(name string, count int, r Recipe, extremes ...Extreme) {
	r.Shape = b.shape
	r.Extremes = extremes
	b.list = append(b.list, Batch{Name: name, Count: count, Recipe: r})
}

// addVariants adds one large case for each form of an extreme.
func (b *batches) addVariants(name string, forms int, extreme Extreme) {
	for variant := 1; variant <= forms; variant++ {
		b.add(fmt.Sprintf("%s-%d", name, variant), 1, Recipe{variant: variant}, b.large(extreme)...)
	}
}

// large adds the extremes that make one test as large as it can be.
func (b *batches) large(extremes ...Extreme) []Extreme {
	return slices.Concat([]Extreme{Largest, Single}, extremes)
}

// Usual is a set of tests for any description: small inputs, where mistakes in
// logic show, and the extremes that its kinds have.
func (s *Shape) Usual() []Batch {
	b := &batches{shape: s, has: s.features()}
	b.addBasic()
	b.addNumbers()
	b.addLandmarks()
	b.addOrders()
	b.addRanges()
	b.addCommands()
	b.addCallSequences()
	b.addVariants("winding", b.has.windings, Winding)
	b.addRivalSizes()
	return b.list
}

func (b *batches) addBasic() {
	b.add("smallest", 1, Recipe{}, Smallest)
	b.add("tiny", 6, Recipe{SizeWidth: 5, ValueWidth: 6})
	b.add("small", 4, Recipe{SizeWidth: 20, ValueWidth: 100})
	b.add("medium", 3, Recipe{SizeWidth: 300})
	b.add("largest", 1, Recipe{}, Largest)
	if b.has.innerValues {
		b.add("lowest", 1, Recipe{}, Largest, Lowest)
		b.add("highest", 1, Recipe{}, Largest, Highest)
	}
	if b.has.sequences {
		b.add("equal", 1, Recipe{}, Largest, Equal)
		b.add("sorted", 1, Recipe{}, Largest, Sorted)
		b.add("reversed", 1, Recipe{}, Largest, Reversed)
	}
	if b.has.symbols {
		b.add("sparse", 3, Recipe{SizeWidth: 20, Skew: 75})
		b.add("largest-sparse", 1, Recipe{Skew: 80}, Largest)
	}
	if b.has.graphs {
		b.add("path", 1, Recipe{}, Largest, Path, Highest)
		b.add("star", 1, Recipe{}, Largest, Star)
	}
	if b.has.severalTests {
		b.add("single", 1, Recipe{}, Largest, Single)
	}
}

// addNumbers adds the values on which sums and products overflow, and those between the extremes.
func (b *batches) addNumbers() {
	if b.has.severalTests {
		b.add("many", 1, Recipe{ValueWidth: 10}, Many)
	}
	if !b.has.numbers {
		return
	}
	b.add("edges", 3, Recipe{SizeWidth: 8}, Edges)
	b.add("scattered", 2, Recipe{SizeWidth: 300}, Scattered)
	if b.has.innerValues {
		b.add("largest-edges", 1, Recipe{}, Largest, Edges)
	}
	// A number such as k in k: 1..n is at its bound in every other large case, where it often makes the answer plain.
	if b.has.innerValues && b.has.outerNumbers {
		b.add("large", 2, Recipe{freesOuter: true}, Largest)
	}
}

func (b *batches) addOrders() {
	if b.has.strings {
		small := Recipe{SizeWidth: 12}
		b.add("palindrome", 2, small, Palindrome)
		b.add("near-palindrome", 2, small, Palindrome, Nearly)
		b.add("periodic", 2, Recipe{SizeWidth: 30, ValueWidth: 3}, Periodic)
		b.add("largest-palindrome", 1, Recipe{}, Largest, Palindrome)
		b.add("largest-near-palindrome", 1, Recipe{}, Largest, Palindrome, Nearly)
		b.add("largest-periodic", 1, Recipe{}, Largest, Periodic)
		b.add("largest-near-periodic", 1, Recipe{}, Largest, Periodic, Nearly)
		b.add("largest-near-equal", 1, Recipe{}, Largest, Lowest, Nearly)
	}
	if b.has.longLists {
		b.addVariants("quicksort", int(pivotCount), Quicksort)
		b.addVariants("collisions", b.has.collisions, Collisions)
	}
}

func (b *batches) addRanges() {
	if b.has.ranges {
		b.add("wide", 1, Recipe{}, b.large(Wide)...)
		b.add("wide-highest", 1, Recipe{}, b.large(Wide, Highest)...)
		b.add("narrow", 1, Recipe{}, b.large(Narrow)...)
	}
}

// addCommands adds each word of a command by itself. Every other case has them mixed.
func (b *batches) addCommands() {
	const mostWords = 12
	if len(b.has.commands) == 0 {
		return
	}
	if isOneCall := b.shape.calls != nil && b.shape.calls.rounds == nil; !isOneCall {
		b.add("phased", 2, Recipe{SizeWidth: 20, ValueWidth: 20}, Phased)
		b.add("largest-phased", 1, Recipe{}, b.large(Phased, Wide)...)
	}
	for _, command := range b.has.commands {
		words := slices.DeleteFunc(slices.Clone(command.kind.traits().alphabet.symbols), func(word string) bool {
			return commandsOf(command.kind) != nil && b.shape.bars(word)
		})
		if len(words) < 2 || len(words) > mostWords {
			continue
		}
		extremes := b.large(Wide)
		// A command that needs items has to be given some first.
		if own := commandsOf(command.kind); own != nil && own.order != nil {
			extremes = append(extremes, Phased)
		}
		for _, word := range words {
			recipe := Recipe{weights: alone(command, word), mayDropWeights: true}
			b.add(b.freeName("only-", word), 1, recipe, extremes...)
		}
	}
}

// alone gives the weights by which a word is always drawn, as are the words that it follows.
func alone(command *field, word Value) map[string][]uint64 {
	weights := map[string][]uint64{}
	for a := (&alternative{command: command, word: word}); a != nil; a = a.command.onlyWith {
		words := a.command.kind.traits().alphabet
		weights[words.path] = words.only(words.index[a.word])
	}
	return weights
}

// freeName names a case by a word of the manifest, where that makes a file's name of its own,
// and otherwise by a number.
func (b *batches) freeName(prefix, word string) string {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(b.list, func(other Batch) bool { return strings.EqualFold(other.Name, name) })
	}
	name := prefix + word
	for number := 1; isTaken(name) || !plainName.MatchString(name); number++ {
		name = fmt.Sprintf("%sother-%d", prefix, number)
	}
	return name
}

var plainName = regexp.MustCompile(`^[\w-]{1,40}$`)
