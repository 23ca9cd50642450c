package shape

import (
	"context"
	"strings"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// combinedDescriptions join kinds and conditions that each work alone.
var combinedDescriptions = map[string]string{
	"three sizes under a limit": `
- n: {int: 1..100}
  m: {int: 1..100}
  k: {int: 1..100}
- box: {grid: [k, n, m], cells: ab}
require: n*m*k <= 1000`,
	"two sizes in each test": `
- t: {int: 1..100}
- tests: {repeat: t, each: [{n: {int: 1..100}, m: {int: 1..100}}, {g: {grid: [n, m], cells: ab}}]}
require: sum(tests, .n * .m) <= 1000`,
	"total length of rounds": `
- t: {int: 1..100}
- tests: {repeat: t, each: [{s: {string: 1..500}}]}
require: sum(tests, len(.s)) <= 500`,
	"total length of words": `
- n: {int: 1..100}
- words: {list: n, of: {string: 1..500}}
require: sum(words, len(#)) <= 500`,
	"two lengths": `
- a: {string: 1..100}
- b: {string: 1..100}
require: len(a) + len(b) <= 101`,
	"a rival that is no size": `
- x: {int: 1..100}
  n: {int: 1..100}
- s: {string: n}
require: x * n <= 100`,
	"a size below another": `
- n: {int: 1..100}
  k: {int: 1..100}
- a: {string: n}
- b: {string: k}
require: k < n`,
	"a command that cannot stand alone": `
- n: {int: 1..40}
- commands: {repeat: n, each: [{op: {one_of: {push: {}, pop: {}}, adds: push, removes: pop}}]}
require: 2 * count(commands, .op == "push") == n`,
	"an odd bound on brackets": `
- s: {brackets: 1..9, balanced: sometimes}`,
	"a free key and one by trial": `
- n: {int: 1..30}
- rounds: {repeat: n, distinct_each: [id, r], each: [{id: {int: 1..30}, l: {int: 1..9}, r: {int: l..60}}]}`,
	"distinct rounds with a condition": `
- n: {int: 1..60}
- pairs: {repeat: n, distinct: true, each: [{x: {int: 1..10}, y: {int: 1..10}}]}
require: all(pairs, .x != .y)`,
	"no digits": `
- n: {int: 0..9}
- a: {digits: n}`,
}

func TestCombinationsAreValidAndReachEverySize(t *testing.T) {
	for name, source := range combinedDescriptions {
		t.Run(name, func(t *testing.T) {
			s := testenv.Must(parse("input:" + source)).Shape
			reached := Reached{}
			for name, input := range drawUsual(t, "input:"+source) {
				if _, err := s.Read(s.Write(input), reached); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
			for _, reach := range s.Reaches(t.Context(), reached, nil) {
				if !reach.IsReached() {
					t.Errorf("%+v", reach)
				}
			}
		})
	}
}

func TestARangeUnderRandomMayUseTheRoundsNames(t *testing.T) {
	const description = size + "- r: {repeat: n, each: [{x: {int: 1..99}, y: {int: 1..99}}]%s}\n"
	for _, options := range []string{"", ", distinct: true"} {
		source := strings.Replace(description, "%s", options, 1) + "random: {r.y: x..99}\nextreme: [largest, reversed]"
		r := testenv.Must(parse(source))
		input, err := r.Draw(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Shape.Check(input); err != nil || input["n"] != int64(12) {
			t.Errorf("%v:\n%s", err, r.Shape.Write(input))
		}
	}
}

func TestALoosenedDefaultCaseDropsOnlyItsOwnWeights(t *testing.T) {
	r := testenv.Must(parse(stack + "weights: {commands.op: {push: 1, pop: 1}}"))
	if r.Loosened().weights == nil {
		t.Error("the entry's weights are gone")
	}
	for _, batch := range r.Shape.Usual() {
		if batch.Recipe.Loosened().weights != nil {
			t.Errorf("%s keeps weights that a validator may always reject", batch.Name)
		}
	}
}

// In quadratic time, each of these takes minutes.
func TestLargeCombinationsAreDrawnSoon(t *testing.T) {
	for name, source := range map[string]string{
		"a condition on ordered commands": `
- commands: {repeat: 100000, each: [{op: {one_of: {push: {x: {int: 1..9}}, pop: {}}, adds: push, removes: pop}}]}
require: all(commands, .op != "push" || .x != 5)`,
		"more rounds than can differ": `
- n: {int: 1..300000}
- spans: {repeat: n, distinct: true, each: [{l: {int: 1..9}, r: {int: l..9}}]}
extreme: largest`,
		"a search that ends early": `
- a: {list: 20000, of: {int: 1..9}}
require: all(a, any(a, true))`,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			if _, err := testenv.Must(parse("input:"+source)).Draw(ctx, 1); err != nil {
				t.Error(err)
			}
		})
	}
}
