package shape

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// drawUsual draws the default cases, by name.
func drawUsual(t *testing.T, source string) map[string]Input {
	t.Helper()
	cases := map[string]Input{}
	for _, batch := range testenv.Must(parse(source)).Shape.Usual() {
		for i := range batch.Count {
			name := batch.Name + strings.Repeat("+", i)
			input, err := batch.Recipe.Draw(t.Context(), NewSeed(name))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			cases[name] = input
		}
	}
	return cases
}

func someCase(cases map[string]Input, has func(Input) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(cases)), has)
}

// column gives one name's values in each round that has it.
func column(rounds Value, name string) (values []Value) {
	for _, round := range items(rounds) {
		if v, has := record(round)[name]; has {
			values = append(values, v)
		}
	}
	return values
}

func times(values []Value, v Value) int {
	return len(slices.DeleteFunc(slices.Clone(values), func(other Value) bool { return other != v }))
}

// A change to this digest needs a new drawingMethod in package stored.
func TestDrawingIsPinned(t *testing.T) {
	sum := sha256.New()
	all := everyDescription()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := testenv.Must(parse(all[name])).Shape
		for _, batch := range s.Usual() {
			sum.Write(s.Write(testenv.Must(batch.Recipe.Draw(t.Context(), NewSeed("golden", batch.Name)))))
		}
	}
	const want = "13c3a6152e9269e065405f46a9e243d3a2918dbee0042f2b27a9b8bee0ad658e"
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEachCommandOccursMixedAndAlone(t *testing.T) {
	cases := drawUsual(t, `input:
- n: {int: 1..900}
- commands: {repeat: n, each: [{op: {one_of: {push: {x: {int: 1..9}}, pop: {}, top: {}}}}]}`)
	for _, word := range []string{"push", "pop", "top"} {
		for _, name := range []string{"largest", "lowest", "highest"} {
			if got := times(column(cases[name]["commands"], "op"), word); got < 200 {
				t.Errorf("%s has %s %d times", name, word, got)
			}
		}
		if got := times(column(cases["only-"+word]["commands"], "op"), word); got != 900 {
			t.Errorf("only-%s has it %d times", word, got)
		}
	}
}

func TestAConditionDoesNotDriveOutACommand(t *testing.T) {
	for source, words := range map[string][]Value{
		`- qs: {repeat: 2000, each: [{t: {choice: [push, pop]}, x: {list: 0..1, of: {int: 1..9}}}]}
require: ['all(qs, (.t == "push") == (len(.x) == 1))']`: {"push", "pop"},
		`- qs: {repeat: 2000, each: [{t: {int: 1..2}, b: {int: 1..n}, c: {int: -1e12..1e12}}]}
require: ['all(qs, .t == 1 || (.b <= .c && .c <= n))']`: {int64(1), int64(2)},
	} {
		largest := drawUsual(t, "input:\n- n: {int: 1..100000}\n"+source)["largest"]
		for _, word := range words {
			if got := times(column(largest["qs"], "t"), word); got < 800 {
				t.Errorf("%v occurs %d times in\n%s", word, got, source)
			}
		}
	}
}

func TestRangesAreAllWideAndAllNarrow(t *testing.T) {
	for _, bounds := range []string{"i..n", "1..n"} {
		cases := drawUsual(t, "input:\n- n: {int: 1..10000}\n"+
			"- q: {repeat: 500, each: [{i: {int: 1..n}, j: {int: "+bounds+"}}]}")
		for name, fits := range map[string]func(int64) bool{
			"wide":   func(width int64) bool { return width > 9500 },
			"narrow": func(width int64) bool { return 0 <= width && width <= 2 },
		} {
			for _, round := range items(cases[name]["q"]) {
				if !fits(integer(record(round)["j"]) - integer(record(round)["i"])) {
					t.Fatalf("%s, %s: %v", bounds, name, round)
				}
			}
		}
	}
}

func TestPalindromesAndNearMisses(t *testing.T) {
	cases := drawUsual(t, "input:\n- s: {string: 1..79}")
	for _, wanted := range []int{0, 1} {
		found := someCase(cases, func(input Input) bool {
			word, _ := input["s"].(string)
			mismatches := 0
			for i := range len(word) / 2 {
				if word[i] != word[len(word)-1-i] {
					mismatches++
				}
			}
			return mismatches == wanted && len(word) == 79 && strings.Count(word, word[:1]) < 70
		})
		if !found {
			t.Errorf("no long word misses a palindrome by %d letters", wanted)
		}
	}
}

func TestTextHasWordsAndBlankEnds(t *testing.T) {
	var texts []string
	for _, input := range drawUsual(t, `input: [{s: {string: 1..30, chars: "a-z ", blank_ends: true}}]`) {
		texts = append(texts, fmt.Sprint(input["s"]))
	}
	several := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return len(strings.Fields(s)) < 2 })
	if len(several) < len(texts)/2 {
		t.Errorf("only %d of %q have several words", len(several), texts)
	}
	for _, hasEnd := range []func(string, string) bool{strings.HasPrefix, strings.HasSuffix} {
		if !slices.ContainsFunc(several, func(s string) bool { return hasEnd(s, " ") }) {
			t.Errorf("a blank is missing at one end of %q", texts)
		}
	}
}

func TestSomeMatrixWindsForEachReadingOfItsValues(t *testing.T) {
	const side = 41
	cases := drawUsual(t, "input:\n- n: {int: 2..41}\n- g: {matrix: [n, n], of: {int: -1..1}}")
	steps := func(input Input, source, open int64) (steps int) {
		cells := slices.Concat(slices.Collect((&tableKind{}).rowsOf(input["g"]))...)
		for len(cells) == side*side {
			next := slices.Clone(cells)
			for i, cell := range cells {
				for _, j := range []int{i - side, i + side, i - min(1, i%side), i + min(1, side-1-i%side)} {
					if 0 <= j && j < len(cells) && cell == open && cells[j] == source {
						next[i] = source
					}
				}
			}
			if slices.Equal(next, cells) {
				break
			}
			cells = next
			steps++
		}
		return steps
	}
	for _, roles := range [][2]int64{{1, 0}, {0, 1}, {-1, 0}} {
		if !someCase(cases, func(input Input) bool { return steps(input, roles[0], roles[1]) > side*side/2 }) {
			t.Errorf("no case is long when %d spreads over %d", roles[0], roles[1])
		}
	}
}

func TestSomeListDefeatsEachPlainQuicksort(t *testing.T) {
	const length = 4000
	cases := drawUsual(t, "input:\n- a: {permutation: 4000}")
	cases["in rounds"] = Input{"a": column(
		drawUsual(t, "input:\n- r: {repeat: 4000, each: [{x: {int: 1..1e9}}]}")["quicksort-1"]["r"], "x")}
	var comparisons func(list []Value, choose func([]Value) Value) int
	comparisons = func(list []Value, choose func([]Value) Value) int {
		if len(list) < 2 {
			return 0
		}
		pivot := choose(list)
		i, j := 0, len(list)-1
		for i <= j {
			for compareValues(list[i], pivot) < 0 {
				i++
			}
			for compareValues(list[j], pivot) > 0 {
				j--
			}
			if i <= j {
				list[i], list[j] = list[j], list[i]
				i, j = i+1, j-1
			}
		}
		return len(list) + comparisons(list[:j+1], choose) + comparisons(list[i:], choose)
	}
	middle := func(list []Value) Value { return list[(len(list)-1)/2] }
	median := func(list []Value) Value {
		three := []Value{list[0], list[len(list)/2], list[len(list)-1]}
		slices.SortFunc(three, compareValues)
		return three[1]
	}
	for name, choose := range map[string]func([]Value) Value{
		"sorted":      func(list []Value) Value { return list[0] },
		"quicksort-1": middle,
		"in rounds":   middle,
		"quicksort-2": median,
	} {
		if got := comparisons(items(cases[name]["a"]), choose); got < length*length/16 {
			t.Errorf("%s takes only %d comparisons", name, got)
		}
	}
}

func TestSizesStayLarge(t *testing.T) {
	for source, want := range map[string]int64{
		"- n: {int: 1..99999}\n- a: {list: n, of: {int: 0..1}}\nrequire: n % 2 == 0":                     99998,
		"- k: {int: 1..50}\n  n: {int: 1..999}\n- a: {list: n, of: {int: 1..k}, distinct: true}":         50,
		"- n: {int: 1..999}\n- p: {repeat: n, distinct: true, each: [{x: {int: 1..9}, y: {int: 1..9}}]}": 81,
		"- n: {int: 1..2000}\n- p: {repeat: n, each: [{x: {int: 1..999}, y: {int: 1..999}}]}\n" +
			"require: ['len(uniq(p)) == n']": 2000,
	} {
		batch := Recipe{Shape: testenv.Must(parse("input:\n" + source)).Shape, Extremes: []Extreme{Largest}}
		if got := testenv.Must(batch.Draw(t.Context(), 1))["n"]; got != want {
			t.Errorf("%s\ngot n = %d, want %d", source, got, want)
		}
	}
}

func TestConditionsOnPlacesAreMetAtAnySize(t *testing.T) {
	const grid = "- g: {grid: [n, n], cells: .x}\n"
	for _, source := range []string{
		grid + `require: ['g[0][0] != "x"']`,
		grid + `require: ['all(g, #[0] == "." && #[n-1] == ".")']`,
		grid + `require: ['any(0..n-2, g[#][0] == "x" && g[#+1][0] == "x")']`,
		grid + `require: ['all(0..n-1, let i = #; all(0..n-1, g[i][#] == g[#][i]))']`,
		grid + "- k: {int: 1..n}\n" + `require: ['all(g[0:k], all(#[-k:], # == "."))']`,
		"- p: {list: n-1, of: {int: 1..1e6}}\nrequire: ['all(0..n-2, p[#] <= # + 1)']",
		"- s: {list: n, of: {string: 9}}\n- q: {string: 9}\nrequire: ['q in s']",
		"- r: {repeat: n, each: [{name: {string: 9}}]}\n- q: {string: 9}\nrequire: ['any(r, .name == q)']",
	} {
		source = "input:\n- n: {int: 2..60}\n" + source
		s := testenv.Must(parse(source)).Shape
		cases := drawUsual(t, source)
		for name, input := range cases {
			if err := s.Check(input); err != nil {
				t.Errorf("%s: %v in\n%s", name, err, source)
			}
		}
		if got := cases["largest"]["n"]; got != int64(60) {
			t.Errorf("got n = %d in\n%s", got, source)
		}
	}
}

func TestEachRivalSizeIsLargestInSomeCase(t *testing.T) {
	for _, sizes := range []string{
		"- n: {int: 1..500}\n  m: {int: 1..500/n}\n- g: {grid: [n, m], cells: ab}",
		"- n: {int: 1..500}\n  m: {int: 1..500}\n- g: {grid: [n, m], cells: ab}\nrequire: n*m <= 500",
	} {
		cases := drawUsual(t, "input:\n"+sizes)
		if cases["largest"]["n"] != int64(500) || cases["largest-m"]["m"] != int64(500) {
			t.Errorf("%s\ngot n = %v and m = %v", sizes, cases["largest"]["n"], cases["largest-m"]["m"])
		}
	}
}

// verify fails a problem whose default cases miss a size that it thinks can be reached.
func TestTheDefaultCasesReachEverySize(t *testing.T) {
	for name, source := range everyDescription() {
		s := testenv.Must(parse(source)).Shape
		reached := Reached{}
		for _, batch := range s.Usual() {
			testenv.Must(s.Read(s.Write(testenv.Must(batch.Recipe.Draw(t.Context(), 1))), reached))
		}
		for _, reach := range s.Reaches(t.Context(), reached, nil) {
			if !reach.IsReached() {
				t.Errorf("%s: %+v", name, reach)
			}
		}
	}
}

func TestTooManyLargeTestsBecomeFewer(t *testing.T) {
	r := testenv.Must(parse(`input:
- t: {int: 1..1000}
- tests: {repeat: t, each: [{n: {int: 1..1e6}}, {s: {string: n}}]}
extreme: largest`))
	input := testenv.Must(r.Draw(t.Context(), 1))
	if sizes := column(input["tests"], "n"); len(sizes) != 5 || times(sizes, int64(1e6)) != 5 {
		t.Errorf("got %v", sizes)
	}
}

func TestADriftingNumberUsesItsWholeRange(t *testing.T) {
	r := testenv.Must(parse(`input: [{r: {repeat: 1000, each: [{t: {int: "previous(t, 0)+1..1e9"}}]}}]`))
	values := column(testenv.Must(r.Draw(t.Context(), 1))["r"], "t")
	if middle := integer(values[500]); middle < 4e8 || middle > 6e8 {
		t.Errorf("the middle round has %d", middle)
	}
}

func TestAnUnmetConditionNamesTheKindThatSaysIt(t *testing.T) {
	const large = "extreme: largest\ninput:\n- n: {int: 2..100}\n"
	for source, want := range map[string]string{
		large + "- p: {list: n-1, of: {int: 1..1e6}}\n" +
			"require: ['all(0..n-2, p[#] - 1 <= #)']": "form: parents",
		large + "- w: {matrix: [n, n], of: {int: 1..99}}\n" +
			"require: ['all(0..n-1, let i = #; all(0..n-1, w[i][#] - w[#][i] == 0))']": "say it with symmetric",
		size + "- a: {list: 5, of: {int: 1..3}}\nrequire: ['len(uniq(a)) == 5']": "say it with distinct",
	} {
		_, err := testenv.Must(parse(source)).Draw(t.Context(), 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}

func TestConditionsHaveLimits(t *testing.T) {
	for condition, want := range map[string]string{
		"len(reduce(1..40, #acc + #acc, 'ab')) > n":                   "more than 50 million elements",
		"let a = map(1..900000, #); all(a, sum(a) > 0)":               "more than 20 million steps",
		"any(1..900, any(1..900, any(1..900, n < 0)))":                "more than 20 million steps",
		"let a = reduce(1..60, [#acc, #acc], [n]); a == [a[0], a[1]]": "more than 20 million steps",
	} {
		r := testenv.Must(parse(size + "require: [\"" + condition + "\"]"))
		t.Run(condition, func(t *testing.T) {
			t.Parallel()
			if _, err := r.Draw(t.Context(), 1); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestDrawingStopsWhenItIsNoLongerWanted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := testenv.Must(parse(size+"require: n > 12")).Draw(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
