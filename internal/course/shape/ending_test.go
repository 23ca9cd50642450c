package shape

import (
	"bytes"
	"testing"

	"gavel/internal/base/testenv"
)

func TestAnEmptyLastLineIsKept(t *testing.T) {
	const list = "{a: {list: n, of: {int: 1..9}}}"
	for description, want := range map[string]bool{
		"{n: {int: 0..9}}, " + list:                                             true,
		"{n: {int: 1..9}}, " + list:                                             false,
		"{n: {int: 0..9}}, " + list + ", {x: {int: 1}}":                         false,
		"{k: {int: 0..9}, n: {int: k..9}}, " + list:                             true,
		"{m: {int: 1..9}, k: {int: 0..m}}, {a: {list: m-k, of: {int: 1..9}}}":   true,
		"{n: {int: 0..9}, a: {list: n, of: {int: 1..9}}}":                       false,
		"{n: {int: 0..9}}, {a: {list: n, of: {int: 1..9}, lines: true}}":        false,
		"{n: {int: 0..9}}, " + list + ", {g: {graph: [5, n]}}":                  true,
		"{n: {int: 1..9}}, {p: {tree: n, form: parents}}":                       true,
		"{n: {int: 2..9}}, {p: {tree: n, form: parents}}":                       false,
		"{n: {int: 1..9}}, {s: {string: 0..9}}, {t: {tree: n}}":                 true,
		"{n: {int: 2..9}}, {s: {string: 0..9}}, {t: {tree: n}}":                 false,
		"{n: {int: 1..9}}, {s: {pattern: 'a?'}}":                                true,
		"{a: {list: 0..9, of: {int: 1..9}, until: 0}}":                          false,
		"{g: {grid: [2, 2, 2], cells: ab, gap: true}}":                          true,
		"{r: {repeat: 2, each: [{n: {int: 0..9}}, " + list + "]}}":              true,
		"{r: {repeat: 1..3, until: x, each: [{n: {int: 0..9}}, " + list + "]}}": false,
	} {
		source := "input: [" + description + "]"
		s := testenv.Must(parse(source)).Shape
		if got := s.KeepsBlanks(); got != want {
			t.Errorf("%s: got %t", description, got)
		}
		endsEmpty := func(input Input) bool { return bytes.HasSuffix(s.Write(input), []byte("\n\n")) }
		if drawn := someCase(drawUsual(t, source), endsEmpty); drawn != want {
			t.Errorf("%s: that a drawn case ends in an empty line is %t", description, drawn)
		}
	}
}
