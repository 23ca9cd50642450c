package shape

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

// parse reads the keys of a manifest, and of a tests entry, that concern this package.
func parse(source string) (Recipe, error) {
	var input, require, random, extreme, weights document.Node
	var function *value.Signature
	root, err := document.Parse("problem.yaml", []byte(source), unit.MiB)
	if err == nil {
		err = document.Fields{
			"input": document.Keep(&input), "require": document.Keep(&require), "function": document.Parsed(&function, value.ParseSignature),
			"class": document.Parsed(&function, value.ParseConstructor),
			"methods": func(n document.Node) error {
				function = cmp.Or(function, &value.Signature{})
				return document.List(&function.Methods, func(into **value.Signature) document.Reader {
					return document.Parsed(into, value.ParseMethod)
				})(n)
			},
			"random": document.Keep(&random), "extreme": document.Keep(&extreme), "weights": document.Keep(&weights),
		}.Read(root)
	}
	if err != nil {
		return Recipe{}, err
	}
	s, err := Parse(input, require, function)
	if err != nil {
		return Recipe{}, err
	}
	return s.ParseRecipe(random, extreme, weights)
}

const size = "input:\n- n: {int: 1..12}\n"

var descriptions = map[string]string{
	"int":         "input:\n- a: {int: -9223372036854775808..9223372036854775807}\n  b: {int: \"a/2^62..max(1e18, 5)\"}",
	"float":       size + "- x: {float: -0.5..n, decimals: 3}",
	"string":      size + "- s: {string: 1..n, chars: a-c가-힣}\n  op: {choice: [push, pop]}\n- line: {string: 0..9, chars: 'ab '}",
	"list":        size + "- a: {list: n-1, of: {int: -3..3}, sorted: true}\n  tail: {int: 0..1}\n- b: {list: 0..n, of: {float: 0..1}}",
	"distinct":    size + "- a: {list: n, of: {int: 1..12}, distinct: true, sorted: descending}\n- w: {list: n, of: {string: 1..3}, distinct: true}",
	"permutation": size + "- p: {permutation: n, base: 0}\nrequire: p[0] == n-1",
	"grid":        size + "- g: {grid: [n, n+1], cells: '01#SE', counts: {S: 1, E: 1}}",
	"matrix":      size + "- m: {matrix: [2, n], of: {int: -1e9..1e9}}",
	"repeat":      "input:\n- n: {int: 2..9}\n- q: {repeat: n, each: [{l: {int: 1..n}, r: {int: l+1..n}}, {a: {list: r, of: {int: 0..l}}}]}",
	"tree":        size + "- t: {tree: n, weight: 1..9}\n- u: {tree: n, base: 0, directed: true}",
	"graph": size + "  m: {int: 0..200}\n- g: {graph: [n, m], connected: true}\n- h: {graph: [n, m], directed: true, acyclic: true, weight: -5..5}\n" +
		"- multi: {graph: [n, 7], simple: false}",
	"sum across repeats": "input:\n- t: {int: 1..20}\n- cases: {repeat: t, each: [{n: {int: 1..500}}, {a: {list: n, of: {int: 0..9}}}]}\nrequire: sum(cases, .n) <= 500",
	"product":            "input:\n- n: {int: 1..1e6}\n  m: {int: 1..1e6}\nrequire: n*m <= 1e6 && n % 2 == 0",
	"exact sum":          "input:\n- k: {int: 500..1000}\n- a: {list: 30, of: {int: 1..1e9}}\nrequire: sum(a) == k",
	"every element":      "input:\n- q: {repeat: 300, each: [{a: {int: 1..3}, b: {int: 1..3}}]}\nrequire:\n- all(q, .a != .b)",
	"a count":            "input:\n- g: {grid: [9, 9], cells: 01}\nrequire:\n- 'count(flatten(g), # == 1) == 2'\n- g[0][0] == 0",
	"function": "function: int f(int n, int[][] edges, string[] map, int[][] board, bool on, double[][] xs, int[][] q, string s)\n" + size +
		"  m: {int: n-1..20}\n  k: {int: 1..4}\n- edges: {graph: [n, m], weight: 1..9, connected: true}\n- map: {grid: [k, k], cells: .#1}\n- board: {grid: [2, k], cells: 01}\n" +
		"- on: {int: 0..1}\n- xs: {list: k+1, of: {list: 0..2, of: {float: 0..1}}}\n- q: {repeat: k, each: [{l: {int: 1..n}, r: {int: l..n}}]}\n- s: {string: 0..5, chars: '\" a'}",
}

func TestWhatIsDrawnIsValidAndRoundTrips(t *testing.T) {
	for name, source := range everyDescription() {
		parsed := testenv.Must(parse(source))
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			r := parsed
			r.Extremes = rapid.SliceOfN(rapid.SampledFrom(Extremes()), 0, 2).Draw(t, "extremes")
			drawn, err := r.Draw(context.Background(), Seed(rapid.Uint64().Draw(t, "seed")))
			if err != nil {
				t.Fatal(err)
			}
			written := r.Shape.Write(drawn)
			read, err := r.Shape.Read(written, nil)
			if err != nil || !bytes.Equal(r.Shape.Write(read), written) {
				t.Fatalf("%v in\n%s", err, written)
			}
		}))
	}
}

func TestRandomIsSplitMix64(t *testing.T) {
	if got := new(random).next(); got != 0xE220A8397B1DCDAF {
		t.Errorf("got %x", got)
	}
}

func TestRecipes(t *testing.T) {
	for source, want := range map[string]string{
		size + "- a: {list: n, of: {int: 1..9}}\nrandom: {n: 1..3, a: 2..4}\nextreme: [largest, highest]":             "3\n4 4 4\n",
		size + "- t: {tree: n}\nrandom: {n: 3}\nextreme: [path, sorted]":                                              "3\n1 2\n2 3\n",
		size + "- t: {tree: n}\nrandom: {n: 3}\nextreme: [star, sorted]":                                              "3\n1 2\n1 3\n",
		size + "- p: {permutation: n}\nrandom: {n: 4}\nextreme: reversed":                                             "4\n4 3 2 1\n",
		"input:\n- g: {grid: [2, 2], cells: 01}\nweights: {g: {1: 1}}\nrequire: g[0][0] == 0":                         "01\n11\n",
		"input:\n- t: {repeat: 2, each: [{n: {int: 1..200000}}]}\nrequire: sum(t, .n) <= 200000\nextreme: highest":    "100000\n100000\n",
		"input:\n- a: {int: 1e18-1..1e18-1}\n  b: {int: -7/2}\nrequire: a < 1e18":                                     "999999999999999999 -4\n",
		"function: int f(int[] a)\n" + size + "- a: {list: n, of: {int: 5..9}}\nrandom: {n: 2..9}\nextreme: smallest": "[5,5]\n",
	} {
		r := testenv.Must(parse(source))
		if got := string(r.Shape.Write(testenv.Must(r.Draw(context.Background(), 1)))); got != want {
			t.Errorf("%s\ngot %q, want %q", source, got, want)
		}
	}
}

func TestDrawSaysWhatItCannotMeet(t *testing.T) {
	for source, want := range map[string]string{
		size + "require: [n > 0, n > 12]":                                  "condition n > 12",
		size + "- a: {list: 5, of: {int: 1..3}, distinct: true}":           "5 elements that all differ",
		"input:\n- g: {matrix: [1e6, 1e6], of: {int: 0..1}}":               "40 million",
		"input:\n- g: {graph: [3, 4]}":                                     "4 edges on 3 nodes",
		size + "- a: {list: n, of: {int: 1..9}}\nrequire: sum(a) == 10000": "condition sum(a) == 10000",
	} {
		_, err := testenv.Must(parse(source)).Draw(context.Background(), 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}

func TestViolations(t *testing.T) {
	for _, test := range []struct{ description, input, want string }{
		{size, "13\n", "1: n is 13, above its upper bound 12"},
		{size, "07\n", `1: n is "07"`},
		{size, "1 2\n", `1: n is followed by "2"`},
		{size, "1\n\n2\n", "3: the input should have ended"},
		{descriptions["matrix"], "2\n1 2\n3\n", "3: m[1][1] is missing"},
		{descriptions["matrix"], "1\n1\n-1000000001\n", "3: m[1][0] is -1000000001, below its lower bound -1e9"},
		{descriptions["repeat"], "2\n1 2\n0 0\n1 3\n", "4: q[1].r is 3, above its upper bound n = 2"},
		{descriptions["list"], "3\n2 1 0\n\n", "2: a[1] is 1, out of order"},
		{descriptions["float"], "1\n0.1234\n", "more than 3 decimals"},
		{descriptions["string"], "2\nax push\n", `2: s holds 'x'`},
		{descriptions["permutation"], "2\n1 1\n", "2: p[1] is 1, as is element 0"},
		{descriptions["permutation"], "2\n0 1\n", "0: the condition p[0] == n - 1 does not hold: p[0] is 0, and n - 1 is 1"},
		{descriptions["grid"], "2\nS00\n0E\n", "3: g[1] has 2 cells, not n+1 = 3"},
		{descriptions["grid"], "1\nSS\n", "holds S 2 times"},
		{descriptions["tree"], "4\n1 2 1\n2 3 1\n3 1 1\n", "4: t[2] closes a cycle"},
		{descriptions["graph"], "2 2\n1 2\n2 1\n", "3: g[1] joins 2 and 1, as edge 0 does"},
		{descriptions["graph"], "4 3\n1 2\n2 3\n1 3\n", "is not connected"},
		{descriptions["graph"], "3 3\n1 2\n2 3\n1 3\n1 2 0\n2 3 0\n3 1 0\n", "5: h has a cycle"},
		{"function: int f(int k, int[] a)\n" + size + "- k: {int: 1..n}\n- a: {list: n, of: {int: 0..1}}", "3\n[0, 1]\n", "1: k is 3, above its upper bound n = 2"},
		{"input:\n- n: {int: 1..2e9}\n- a: {list: n, of: {int: 0..1}}", "2000000000\n1\n", "2: a[1] is missing"},
	} {
		_, err := testenv.Must(parse(test.description)).Shape.Read([]byte(test.input), nil)
		if v, ok := errors.AsType[*Violation](err); !ok || !strings.Contains(fmt.Sprintf("%d: %v", v.Line, v), test.want) {
			t.Errorf("%q: got %#v, want %s", test.input, err, test.want)
		}
	}
}

func TestMistakesInADescription(t *testing.T) {
	for source, want := range map[string]string{
		size + "- m: {int: 1..min(5, n)}":                     `:3: inside braces or brackets YAML splits at a comma; put the whole value in quotes: "1..min(5, n)"`,
		size + "- g: {grid: [min(n, 2), 2], cells: 01}":       `"min(n, 2)"`,
		size + "- m: {int: 1..a[0]}":                          ":3: this is not valid YAML",
		size + "- m: {integer: 1..5}":                         `did you mean "int"`,
		size + "- m: {int: 1..k}":                             "k is not a name that comes earlier",
		size + "- m: {int: 1-100}":                            "two dots",
		size + "- m: {int: 1..1e19}":                          "64 bits",
		size + "  g: {grid: [n, n], cells: 01}":               "cannot share a line",
		size + "require: m > 1":                               `input has no name "m"`,
		size + "random: {n: 0..5}":                            "outside the range",
		size + "random: {count: 5}":                           `no name "count"`,
		"function: int f(int n)\ninput:\n- n: {int: 1..1e10}": "use long",
		"function: int f(int[] a)\n" + size:                   "a is not described",
	} {
		if _, err := parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}

func TestAnyTextIsReadWithoutAPanic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyDescription(t)
		data := r.Shape.Write(testenv.Must(r.Draw(context.Background(), 1)))
		data[rapid.IntRange(0, len(data)-1).Draw(t, "place")] = rapid.SampledFrom([]byte("09- \n[]x\xff")).Draw(t, "byte")
		if input, err := r.Shape.Read(data, nil); err == nil && r.Shape.Check(input) != nil {
			t.Fatalf("reading and checking disagree on\n%s", data)
		}
	})
}
