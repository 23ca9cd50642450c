package shape

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

const stack = size + `- commands:
    repeat: n
    each:
    - op:
        one_of: {push: {x: {int: 1..9}}, pop: {}, peek: {i: {int: 1..held()}}, size: {}}
        weights: {push: 2}
        adds: push
        removes: pop
        reads: peek
        capacity: 4
`

const shelf = `class: Shelf(int room)
methods: [int take(), "void put(string name, int[] sizes)", bool has(string word)]
input:
- room: {int: 1..5}
- n: {int: 1..40}
- calls:
    repeat: n
    each:
    - call:
        one_of:
          take: {}
          put: {name: {string: 5..9}, k: {int: 0..3}, sizes: {list: k, of: {int: 1..room}}}
          has: {word: {string: 5..9}}
        adds: put
        removes: take
        capacity: room
`

// laterDescriptions use the further kinds and options, such as commands and acyclic graphs.
var laterDescriptions = map[string]string{
	"stack": stack,
	"forest": size + `  m: {int: 0..20}
- g: {graph: [n, m], acyclic: true, weight: 1..9}`,
	"repeats without loops": size + `  m: {int: 0..20}
- g: {graph: [n, m], simple: false, loops: false, connected: true}`,
	"loops without repeats": size + `  m: {int: 0..200}
- g: {graph: [n, m], loops: true}`,
	"lower node first": size + `  m: {int: 0..200}
- g: {graph: [n, m], ordered: true, connected: true}
- h: {graph: [n, m], ordered: true, directed: true, connected: true}
- t: {tree: n, ordered: true}
- u: {tree: n, ordered: true, directed: true}`,
	"queries": size + `- a: {list: n, of: {int: -9..9}}
- queries:
    repeat: n
    each:
    - t: {one_of: {1: {i: {int: 1..n}, v: {int: -1e12..1e12}}, 2: {i: {int: 1..n}, j: {int: i..n}}}}
      who: {choice: [a, b]}`,
	"nested commands": `input:
- op:
    one_of:
      set: {what: {one_of: {name: {s: {string: 1..4}}, size: {k: {int: 1..3}, a: {list: k, of: {int: 0..1}}}}}}
      quit: {}`,
	"terminator": `input:
- pairs: {repeat: 1..20, until: "0 0", each: [{a: {int: 0..2}, b: {int: 0..2}}]}
- last: {int: 1..9}`,
	"tests up to a terminator": `input:
- tests: {repeat: 0..5, until: 0, each: [{n: {int: 1..6}}, {a: {list: n, of: {int: 0..3}}}]}`,
	"end of file": `input:
- lines: {repeat: 1..9, until: eof, each: [{s: {string: 0..5, chars: 'ab '}}]}`,
	"distinct rounds": size + `- points: {repeat: n, distinct: true, each: [{x: {int: 0..2}, y: {int: 0..2}}]}
- bricks: {repeat: n, distinct_each: [w, h], each: [{w: {int: 1..20}, h: {int: 1..12}, name: {string: 1..2}}]}
- spans: {repeat: n, distinct: [l, r], each: [{l: {int: 1..9}, r: {int: l..9}, c: {int: 0..1}}]}`,
	"digits": `input:
- a: {digits: 1..30}
  b: {digits: 1..3, sign: any}
  c: {list: 3, of: {digits: 1..2, sign: positive}}`,
	"pattern": `input:
- code: {pattern: "[A-Z]{2}[0-9]{1,4}"}
  time: {pattern: '([01]\d|2[0-3]):[0-5]\d'}
- name: {pattern: "[가-힣]{1,3}( [^0-9]{1,2})?"}`,
	"brackets": size + `- s: {brackets: 2..20}
- t: {brackets: 1..20, pairs: "()[]", balanced: sometimes}
- k: {int: 1..9}
- u: {brackets: k}`,
	"symmetric": size + `- w: {matrix: [n, n], of: {int: 1..9}, symmetric: true, diagonal: 0}
- g: {grid: [n, n], cells: YN, symmetric: true, diagonal: N}`,
	"border": `input:
- n: {int: 4..9}
  m: {int: 4..9}
- g: {grid: [n, m], cells: ".#RB", border: "#", counts: {R: 1, B: 1}}`,
	"layers": size + `  h: {int: 2..3}
- g: {grid: [h, n, 2], cells: ".#SE", counts: {S: 1, E: 1}, gap: true}
- box: {matrix: [h, 2, n], of: {int: -1..1}, counts: {1: 1..1000}}`,
	"parents": size + `- p: {tree: n, form: parents}
- q: {tree: n, form: parents, ordered: false, root: -1, base: 0}
- r: {tree: n, form: parents, ordered: true, lines: true}`,
	"distinct cells": `input:
- cards: {matrix: [3, 2], of: {pattern: "[JQK][SH]"}, distinct: true}
- tiles: {matrix: [3, 3], of: {int: 0..8}, distinct: true}`,
	"weights": size + `- t: {tree: n, weight: [1..9, -5..-1]}`,
	"position": size + `- p: {list: n-1, index: i, of: {int: 1..i}}
- rows: {repeat: n, index: i, each: [{row: {list: i, of: {int: 0..9}}}]}`,
	"round before": size + `- times: {list: n, of: {int: "previous(times, 0)+1..15"}}
- spans: {repeat: n, each: [{l: {int: "previous(r, 0)+1..40"}, r: {int: l+1..40}}]}
- falls: {repeat: n, each: [{h: {int: "0..previous(h, 5)"}}]}`,
	"more on the line": `input:
- name: {string: 1..3}
  scores: {list: 0..4, of: {int: 0..9}}
  grade: {choice: [A, B]}
- friends: {list: 0..4, of: {int: 1..9}, until: 0}
  age: {int: 1..9}
- order: {permutation: 3, lines: true}`,
	"precise floats": size + `- x: {float: 0..1e7, decimals: 15}
  y: {float: 1e-9..1e9, decimals: 9}
  z: {float: -n..n, decimals: 20}`,
	"text": `input:
- s: {string: 1..30, chars: "a-c ", blank_ends: true, single_blanks: true}`,
	"class": shelf,
	"several functions": `methods: [int height(TreeNode root), bool has(TreeNode root), ListNode turn(ListNode head), "int sum(int[][] q)"]
input:
- call:
    one_of:
      height: {root: {binary_tree: 0..12, of: {int: 0..3}}}
      has: {n: {int: 1..30}, root: {binary_tree: n, of: {int: 1..20}, search: true}}
      turn: {head: {list: 0..5, of: {int: -9..9}}}
      sum: {q: {repeat: 1..4, each: [{a: {int: 1..3}, b: {int: a..3}}]}}`,
	"function of layers": `function: int f(int[][] rounds, int[] parents, string big)` + "\n" + size +
		`- rounds: {repeat: 1..5, distinct: true, each: [{a: {int: 1..3}, b: {int: 1..3}}]}
- parents: {tree: n, form: parents}
- big: {digits: 1..20}`,
}

// everyDescription joins the sets.
func everyDescription() map[string]string {
	all := map[string]string{}
	for _, set := range []map[string]string{descriptions, laterDescriptions} {
		for name, source := range set {
			all[name] = source
		}
	}
	return all
}

func anyDescription(t *rapid.T) Recipe {
	all := everyDescription()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		return strings.HasPrefix(name, "every element") // Its 300 rounds only make the tests slow.
	})
	return testenv.Must(parse(all[rapid.SampledFrom(names).Draw(t, "description")]))
}

func TestEveryDefaultCaseIsValid(t *testing.T) {
	for name, source := range everyDescription() {
		s := testenv.Must(parse(source)).Shape
		for _, batch := range s.Usual() {
			drawn, err := batch.Recipe.Draw(t.Context(), 1)
			if err == nil {
				_, err = s.Read(s.Write(drawn), nil)
			}
			if err != nil {
				t.Errorf("%s, %s: %v", name, batch.Name, err)
			}
		}
	}
}

func TestWhatTheLaterKindsRefuse(t *testing.T) {
	for _, test := range []struct{ description, input, want string }{
		{"stack", "2\nsize\npop\n", "3: commands[1].op is pop, but nothing is held then"},
		{"stack", "2\npush 1\npeek 2\n", "3: commands[1].i is 2, above its upper bound held() = 1"},
		{"stack", "5\n" + strings.Repeat("push 1\n", 5), "6: commands[4].op is push, but the capacity of 4 is used up"},
		{"stack", "1\npush\n", "2: commands[0].x is missing"},
		{"stack", "1\nsize 3\n", `2: commands[0].op is followed by "3"`},
		{"stack", "1\ntop\n", `2: commands[0].op is "top", which is not one of push, pop, peek, size`},
		{"forest", "4 3\n1 2 1\n2 3 1\n3 1 1\n", "4: g[2] closes a cycle"},
		{"repeats without loops", "2 3\n1 2\n2 1\n2 2\n", "4: g[2] joins node 2 to itself"},
		{"loops without repeats", "2 3\n1 1\n1 2\n1 1\n", "4: g[2] joins 1 and 1, as edge 0 does"},
		{"lower node first", "2 1\n2 1\n", "2: g[0] has node 2 before the lower node 1"},
		{"terminator", "1 1\n2 2\n", `3: pairs lacks the line "0 0" that ends it`},
		{"terminator", "0 0\n5\n", "1: pairs has 0 rounds, below its lower bound 1"},
		{"end of file", strings.Repeat("a\n", 10), "1: lines has 10 rounds, above its upper bound 9"},
		{"distinct rounds", "3\n0 1\n1 0\n0 1\n", "4: points[2] has 0 1, as has round 0"},
		{"distinct rounds", "2\n0 1\n1 0\n1 5 a\n2 5 a\n", "5: bricks[1] has 5, as has round 0"},
		{"digits", "007 1 1 1 1\n", "1: a starts with a zero"},
		{"digits", "-7 1 1 1 1\n", "1: a holds '-'"},
		{"digits", "7 -0 1 1 1\n", "1: b starts with a zero"},
		{"digits", "7 -999 1 0 1\n", "1: c[1] is 0, but must be positive"},
		{"pattern", "AB1 24:00\n", `1: time is "24:00", which does not match`},
		{"brackets", "1\n())(\n", "2: s is not balanced: character 3"},
		{"brackets", "1\n(()(\n", "2: s is not balanced: it lacks a )"},
		{"symmetric", "2\n0 1\n2 0\n", "3: w[1][0] is 2, but [0][1] is 1"},
		{"symmetric", "2\n0 1\n1 1\n", "3: w[1][1] is 1, but must be 0 there"},
		{"symmetric", "2\n0 0\n0 0\n", "2: w[0][1] is 0, below its lower bound 1"},
		{"border", "4 4\n####\n#RB.\n#..#\n####\n", "3: g[1][3] is ., but must be # there"},
		{"layers", "1 2\nS.\n\n.x\n\n", `4: g[1][0][1] is "x"`},
		{"layers", "1 2\nSE\n\n..\n\n0\n0\n0\n0\n", "box holds 1 0 times"},
		{"parents", "3\n3 2\n", "2: p[1] makes node 3 its own ancestor"},
		{"parents", "3\n3 1\n-1 0 -1\n", "3: q[2] marks a second root"},
		{"parents", "3\n3 1\n1 -1 0\n3\n1\n", "4: r[0] is 3, but the parent of node 2 must have a lower number"},
		{"weights", "2\n1 2 5 0\n", "2: t[0][3] is 0, above its upper bound -1"},
		{"position", "3\n1 3\n", "2: p[1] is 3, above its upper bound i = 2"},
		{"position", "2\n1\n5\n5\n", "4: rows[1].row[1] is missing"},
		{"round before", "2\n4 4\n", "2: times[1] is 4, below its lower bound previous(times, 0)+1 = 5"},
		{"more on the line", "ab 1 2 3 4 5 A\n", "1: scores has a length of 5"},
		{"more on the line", "ab A\n1 2 3\n", "2: friends lacks the 0 that ends it"},
		{"precise floats", "1\n10000000.001 1 0\n", "2: x is 1.0000000001e+07, above its upper bound 1e7"},
		{"precise floats", "1\n1 0 0\n", "2: y is 0, below its lower bound 1e-9"},
		{"class", "Shelf(9)\nhas(\"abcde\")", "1: room is 9, above its upper bound 5"},
		{"class", "Shelf(1)", "1: n is 0, below its lower bound 1"},
		{"class", "Shelf(1)\n\nhas(\"abcde\")\ntake()", "4: call is take, but nothing is held then"},
		{"class", "Shelf(2)\nput(\"abcde\", [1, 3])", "2: sizes[1] is 3, above its upper bound room = 2"},
		{"several functions", "has([2, 1, 3, null, 2])", "1: root is no search tree: it has 2 to the left of 2"},
		{"several functions", "turn([])\nturn([])", "the description has one call, not 2"},
		{"text", "a  b\n", "1: s has two spaces in a row"},
	} {
		_, err := testenv.Must(parse(laterDescriptions[test.description])).Shape.Read([]byte(test.input), nil)
		v, ok := errors.AsType[*Violation](err)
		if !ok || !strings.Contains(fmt.Sprintf("%d: %v", v.Line, v), test.want) {
			t.Errorf("%q: got %#v, want %s", test.input, err, test.want)
		}
	}
}

func TestWhatPeopleTypedIsKept(t *testing.T) {
	for _, test := range []struct{ description, input string }{
		{laterDescriptions["text"], " a b \n"},
		{laterDescriptions["text"], " \n"},
		{laterDescriptions["several functions"], "height([1,1,2,null,3,1,null,0])\n"},
		{laterDescriptions["several functions"], "has([4,2,9,null,3,5])\n"},
		{laterDescriptions["parents"], "3\n3 1\n1 -1 0\n1\n1\n"},
		{laterDescriptions["more on the line"], "ab B\n0 5\n2\n1\n3\n"},
		{"input:\n- x: {float: 0..1}", "0.1234567891\n"},
		{"input:\n- x: {float: 1e-9..1e9, decimals: 9}", "0.000000001\n"},
	} {
		s := testenv.Must(parse(test.description)).Shape
		input, err := s.Read([]byte(test.input), nil)
		if err != nil || string(s.Write(input)) != test.input {
			t.Errorf("%q: got %q, %v", test.input, s.Write(input), err)
		}
	}
}

func TestMistakesWithTheLaterKinds(t *testing.T) {
	for declaration, want := range map[string]string{
		`{graph: [n, 1], acyclic: true, loops: true}`:                              "a loop is a cycle",
		`{graph: [n, 1], acyclic: true, simple: false}`:                            "a repeated edge is a cycle",
		`{repeat: 1..9, each: [{a: {int: 1..9}}]}`:                                 "nothing tells how many rounds",
		"{repeat: 1..9, until: eof, each: [{a: {int: 1..9}}]}\n- y: {int: 1..2}":   "nothing can follow",
		`{repeat: n, distinct: [b], each: [{a: {int: 1..9}}]}`:                     `no name "b"`,
		`{repeat: n, each: [{a: {int: "previous(b, 0)..9"}}]}`:                     "b is neither",
		`{repeat: n, each: [{a: {int: "previous(a)..9"}}]}`:                        "previous(name, first)",
		`{repeat: n, index: n, each: [{a: {int: 1..9}}]}`:                          "the name n is taken",
		`{repeat: n, each: [{op: {one_of: {a: {}}, removes: b}}]}`:                 `"b" is not one of the commands`,
		`{repeat: n, each: [{op: {one_of: {a: {v: {int: 1}}}}, v: {int: 1}}]}`:     "the name v is taken",
		`{repeat: n, each: [{op: {one_of: {a: {v: {int: 1}}}}, w: {int: 1..v}}]}`:  "v is not a name that comes earlier",
		`{repeat: n, each: [{op: {one_of: {a: {g: {grid: [1, 1], cells: ab}}}}}]}`: "share its line",
		`{one_of: [push, pop]}`:                                                    "give each word with its values",
		`{one_of: {a: {}}, adds: a}`:                                               "inside a repeat",
		`{int: 1..held()}`:                                                         "no repeat around it",
		`{pattern: "[a-z]+"}`:                                                      "{1,100} for +",
		`{pattern: "[a-z]{1,5000}"}`:                                               "use string or digits",
		`{pattern: "[a-z"}`:                                                        "not a regular expression",
		`{brackets: 2..4, pairs: "(()"}`:                                           "each opening bracket",
		`{matrix: [n, 2], of: {int: 1..9}, symmetric: true}`:                       "as many rows as columns",
		`{matrix: [n, n], of: {int: 1..1e9}, counts: {1: 1}}`:                      "a few set values",
		"{int: 1}\nrequire: ['all(1..900, all(1..900, all(1..900, n > 0)))']":      "more than 20 million steps",
		`{tree: n, root: -1}`:                                                      "add form: parents",
		`{tree: n, form: parents, root: 0, base: 0}`:                               "also the number of a node",
		`{string: 1..9, blank_ends: true}`:                                         "cannot hold blanks",
		`{list: n, index: i, distinct: true, of: {int: 1..i}}`:                     "cannot also be distinct",
	} {
		if _, err := parse(size + "- x: " + declaration); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", declaration, err, want)
		}
	}
}

func TestShrinkingTheLaterKinds(t *testing.T) {
	only := func(declaration string) string { return size + "- x: " + declaration }
	for _, test := range []struct{ description, input, needed, want string }{
		{stack, "7\npush 5\nsize\npush 3\npop\npush 8\npeek 2\npop\n", "peek", "2\npush 1\npeek 1\n"},
		{laterDescriptions["terminator"], "1 1\n2 2\n1 0\n0 0\n7\n", "2", "0 2\n0 0\n1\n"},
		{"input:\n- a: {digits: 1..30, sign: any}", "-5012370\n", "7", "7\n"},
		{`{input: [{a: {pattern: "[A-Z]{2}[0-9]{1,4}"}}]}`, "QX5712\n", "7", "AA7\n"},
		{laterDescriptions["forest"], "6 3\n1 2 1\n4 5 7\n5 6 1\n", "7", "2 1\n1 2 7\n"},
		{only("{tree: n, ordered: true, weight: 1..9}"), "4\n1 4 1\n2 4 7\n2 3 1\n", "7", "2\n1 2 7\n"},
		{"input:\n- s: {brackets: 2..20}", "()(()(()))()\n", "((", "(())\n"},
		{only("{matrix: [n, n], of: {int: 1..9}, symmetric: true, diagonal: 0}"), "3\n0 2 3\n2 0 7\n3 7 0\n",
			"7", "2\n0 7\n7 0\n"},
		{only(`{grid: [n+2, n+2], cells: ".#x", border: "#"}`), "2\n####\n#..#\n#.x#\n####\n",
			"x", "1\n###\n#x#\n###\n"},
		{only("{grid: [n, 1, 2], cells: .x}"), "3\n..\n.x\n..\n", "x", "1\n.x\n"},
		{only("{tree: n, form: parents}"), "7\n1 1 2 4 3 5\n", " 2", "3\n1 2\n"},
		{only("{repeat: n, index: i, each: [{row: {list: i, of: {int: 0..9}}}]}"), "3\n1\n2 4\n7 5 6\n", "7", "1\n7\n"},
		{only(`{list: n, of: {int: "previous(x, 0)+1..99"}}`), "4\n3 20 41 90\n", " ", "2\n1 2\n"},
		{"input:\n- x: {float: 0..1e7, decimals: 15}", "5123.98765\n", "51", "5123.000000000000000\n"},
	} {
		s := testenv.Must(parse(test.description)).Shape
		fails := func(input Input) bool { return bytes.Contains(s.Write(input), []byte(test.needed)) }
		shrunk := s.Shrink(t.Context(), testenv.Must(s.Read([]byte(test.input), nil)), fails)
		if got := string(s.Write(shrunk)); got != test.want {
			t.Errorf("%q: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestTakingLeavesAgreesWithDisjointSets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			nodes := rapid.IntRange(2, 5).Draw(t, "nodes")
			node := rapid.IntRange(0, nodes-1)
			components := newDisjointSets(nodes)
			arcs := make([]arc, nodes-1)
			hasNoCycle := true
			for i := range arcs {
				arcs[i] = newArc(node.Draw(t, "from"), node.Draw(t, "to"))
				hasNoCycle = components.join(arcs[i].from, arcs[i].to) && hasNoCycle
			}
			if isTree(arcs, nodes) != hasNoCycle {
				t.Fatalf("%v on %d nodes", arcs, nodes)
			}
		}
	})
}
