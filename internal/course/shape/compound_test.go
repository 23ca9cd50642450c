package shape

import (
	"bytes"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

func argument(kind, declaration string) string {
	return "function: int f(" + kind + " x)\ninput:\n- x: " + declaration
}

var compoundDescriptions = map[string]string{
	"pairs":  argument("tuple<string, int>[]", "{list: 0..30, distinct: true, of: {tuple: [{string: 1..5}, {int: 0..99}]}}"),
	"rounds": argument("tuple<tuple<char, bool>...>", "{repeat: 1..9, each: [{c: {choice: [a, b]}, on: {int: 0..1}}]}"),
	"map":    argument("map<string, int[]>", "{map: 0..20, keys: {string: 1..3}, values: {list: 0..5, of: {int: 0..9}}}"),
	"few keys": argument("map<int, char?>", "{map: 0..20, keys: {int: 8..11}, values: {maybe: {string: 1}}}") +
		"\nrequire: ['all(x, #[0] != 9 || len(#[1]) == 0)']",
	"maybe": argument("tuple<int?, string>?", "{maybe: {tuple: [{maybe: {int: 0..9}}, {string: 0..9}]}}"),
	"sized": "function: int f(map<long, bool> x, char[][] g)\n" + size +
		"- x: {map: n, keys: {int: 1..1e12}, values: {int: 0..1}}\n- g: {grid: [n, 2], cells: '.0'}",
}

func TestCompoundValuesAreDrawnAndMutated(t *testing.T) {
	for name, source := range compoundDescriptions {
		s := testenv.Must(parse(source)).Shape
		for _, batch := range s.Usual() {
			drawn, err := batch.Recipe.Draw(t.Context(), 1)
			if err != nil {
				t.Fatalf("%s, %s: %v", name, batch.Name, err)
			}
			inputs := []Input{drawn}
			for _, m := range s.Mutations() {
				if changed := m.Apply(drawn, 1); changed != nil {
					inputs = append(inputs, changed)
				}
			}
			for _, input := range inputs {
				written := s.Write(input)
				if again, err := s.Read(written, nil); err != nil || !bytes.Equal(s.Write(again), written) {
					t.Fatalf("%s, %s: %s does not read back: %v", name, batch.Name, written, err)
				}
			}
		}
	}
}

func TestShrinkingCompoundValues(t *testing.T) {
	for _, test := range []struct{ description, input, needed, want string }{
		{"pairs", `[["bob",31],["alize",70],["eve",5]]`, "z", `[["z",0]]`},
		{"map", `{"qrs":[1,7,3],"b":[],"zz":[2]}`, "7", `{"a":[7]}`},
		{"few keys", `{"8":"x","10":"q","11":null}`, "10", `{"10":null}`},
		{"maybe", `[4,"hello"]`, "e", `[null,"e"]`},
		{"maybe", `[4,"hello"]`, "l", `null`},
	} {
		s := testenv.Must(parse(compoundDescriptions[test.description])).Shape
		fails := func(input Input) bool { return bytes.Contains(s.Write(input), []byte(test.needed)) }
		shrunk := s.Shrink(t.Context(), testenv.Must(s.Read([]byte(test.input), nil)), fails)
		if got := strings.TrimSpace(string(s.Write(shrunk))); got != test.want {
			t.Errorf("%s: got %s, want %s", test.input, got, test.want)
		}
	}
}

func TestMistakesWithCompoundValues(t *testing.T) {
	const entries = "{map: 0..9, keys: {int: 0..9}, values: {int: 0..9}}"
	for source, want := range map[string]string{
		argument("char", "{string: 1..2}"):                              "like {string: 1}",
		argument("char", "{string: 1, chars: 가나}"):                      "ASCII",
		argument("int?", "{list: 0..1, of: {int: 0..9}}"):               "like {maybe:",
		argument("int[]", "{maybe: {int: 0..9}}"):                       "change the type",
		argument("tuple<int, int>[]", entries):                          "change the type",
		argument("map<string, int>", entries):                           "like {map:",
		argument("map<int, int>", "{map: 0..9}"):                        "say what the map holds",
		argument("tuple<int, int>", "{tuple: [{int: 0..9}]}"):           "two kinds or more",
		argument("tuple<int, int>", "{tuple: [{int: 1}, {int: 1e12}]}"): "use long",
		"input:\n- x: " + entries:                                       "describes a function's argument",
	} {
		if _, err := parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
	_, err := testenv.Must(parse(compoundDescriptions["pairs"])).Shape.Read([]byte(`[["a", 100]]`), nil)
	if err == nil || !strings.Contains(err.Error(), "x[0][1] is 100") {
		t.Errorf("got %v", err)
	}
}
