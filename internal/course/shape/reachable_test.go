package shape

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/course/document"
)

func describedBy(t testing.TB, input, require string) *Shape {
	t.Helper()
	root, err := document.Parse("problem.yaml", []byte("input: ["+input+"]\nrequire: ["+require+"]"), 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := root.Pairs()
	if err != nil {
		t.Fatal(err)
	}
	s, err := Parse(pairs[0].Value, pairs[1].Value, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhatASizeCanReach(t *testing.T) {
	const (
		list  = "{n: {int: 2..999}}, {a: {list: n, of: {int: 2..9}}}"
		grid  = "{n: {int: 4..1e6}, m: {int: 4..1e6}}, {g: {grid: [n, m], cells: ab}}"
		pairs = "{n: {int: 1..1000}, k: {int: 1..n}}, {a: {list: k, of: {int: 1..n}}}"
		tests = "{t: {int: 1..1000}}, " +
			"{cases: {repeat: t, each: [{n: {int: 5..1e6}}, {a: {list: n, of: {int: 0..9}}}]}}"
	)
	for _, row := range []struct {
		name, input, require, size string
		want                       int64
	}{
		{"its bound", list, "", "n", 999},
		{"a condition on elements", list, "'all(0..n-1, a[#] <= # + 2)'", "n", 999},
		{"an even size", list, "'n % 2 == 0'", "n", 998},
		{"a sum of elements", list, "'sum(a) <= 100'", "n", 50},
		{"a sum that must be large", list, "'sum(a) >= 3 * n'", "n", 999},
		{"a product", grid, "'n * m <= 1e6'", "n", 250_000},
		{"equal sides, within the cap", grid, "'n == m'", "m", 6324},
		{"a bound that is a name", pairs, "", "k", 1000},
		{"a name, and a product", pairs, "'n * k <= 10000'", "k", 100},
		{"a sum of sizes", tests, "'sum(cases, .n) <= 2000'", "cases.n", 2000},
		{"the tests in a sum", tests, "'sum(cases, .n) <= 2000'", "t", 400},
		{"a limit on each round", tests, "'all(cases, .n * .n <= 900)'", "cases.n", 30},
		{"a forest", "{n: {int: 1..10}, m: {int: 0..999}}, {g: {graph: [n, m], acyclic: true}}", "", "m", 9},
		{"a graph with loops", "{n: {int: 1..10}, m: {int: 0..999}}, {g: {graph: [n, m], loops: true}}", "", "m", 55},
		{"a simple graph", "{n: {int: 1..10}, m: {int: 0..999}}, {g: {graph: [n, m]}}", "", "m", 45},
		{
			"a connected graph",
			"{n: {int: 1..999}, m: {int: 0..20}}, {g: {graph: [n, m], connected: true}}", "", "n", 21,
		},
		{"a distinct list", "{a: {list: 1..999, of: {int: 1..30}, distinct: true}}", "", "len(a)", 30},
		{"distinct words", "{a: {list: 1..99, of: {string: 1..2, chars: ab}, distinct: true}}", "", "len(a)", 6},
		{"the cap", "{a: {list: 1..1e9, of: {int: 1..30}}}", "", "len(a)", maxValues},
		{"two lengths", "{s: {string: 1..99}}, {u: {string: 3..99}}", "'len(s) + len(u) <= 50'", "s", 47},
		{"a bound that is a length", "{s: {string: 1..99}}, {u: {string: 1..len(s)}}", "", "u", 99},
	} {
		t.Run(row.name, func(t *testing.T) {
			reaches := describedBy(t, row.input, row.require).Reaches(t.Context(), Reached{}, nil)
			i := slices.IndexFunc(reaches, func(r Reach) bool { return r.Name == row.size })
			if i < 0 || reaches[i].Reachable != row.want {
				t.Errorf("got %+v, want %s to reach %d", reaches, row.size, row.want)
			}
		})
	}
}

func TestInputsAddUpToWhatIsReached(t *testing.T) {
	s := describedBy(t, "{n: {int: 1..100}, k: {int: 1..n}}, {ops: {list: k, of: {choice: [a, b, c]}}}", "")
	all := Reached{}
	for _, input := range []string{"2 2\na a\n", "100 1\nc\n"} {
		one := Reached{}
		if _, err := s.Read([]byte(input), one); err != nil {
			t.Fatal(err)
		}
		all.Add(one)
	}
	want := Reach{Name: "k", Largest: 2, Bound: 100, Reachable: 100}
	if got := s.Reaches(t.Context(), all, nil); len(got) != 1 || got[0] != want || got[0].IsReached() {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := s.Choices()[0].Missing(all); !slices.Equal(got, []string{"b"}) {
		t.Errorf("the missing words are %q", got)
	}
}

func BenchmarkNotingAMillionValues(b *testing.B) {
	s := describedBy(b, "{a: {list: 5e5, of: {int: 1..9}}}, {w: {list: 5e5, of: {choice: [x, y]}}}", "")
	data := []byte(strings.Repeat("9 ", 5e5) + "\n" + strings.Repeat("x ", 5e5))
	for b.Loop() {
		if _, err := s.Read(data, Reached{}); err != nil {
			b.Fatal(err)
		}
	}
}
