package shape

import (
	"bytes"
	"context"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestShrinkingKeepsAnInputValidAndFailing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyDescription(t)
		r.SizeWidth = 5
		s, start := r.Shape, testenv.Must(r.Draw(context.Background(), Seed(rapid.Uint64().Draw(t, "seed"))))
		before := s.Write(start)
		needed := before[rapid.IntRange(0, len(before)-1).Draw(t, "byte")]
		fails := func(input Input) bool {
			if _, err := s.Read(s.Write(input), nil); err != nil {
				t.Fatalf("asked about an invalid input: %v", err)
			}
			return bytes.IndexByte(s.Write(input), needed) >= 0
		}
		if shrunk := s.Shrink(context.Background(), start, fails); !fails(shrunk) || !bytes.Equal(s.Write(start), before) {
			t.Fatalf("got\n%s", s.Write(shrunk))
		}
	})
}

func TestShrinkingFindsTheSmallest(t *testing.T) {
	for _, test := range []struct{ description, input, needed, want string }{
		{size + "  m: {int: 1..9}\n- g: {grid: [n, m], cells: .#x}", "3 4\n#..#\n.#x.\n##.#\n", "x", "1 1\nx\n"},
		{size + "- a: {list: n, of: {int: -99..99}}", "4\n5 -80 33 7\n", "-", "1\n-1\n"},
		{size + "- p: {permutation: n}", "5\n3 5 1 4 2\n", "3", "3\n"},
		{size + "- t: {tree: n, weight: 1..9}", "5\n1 2 3\n2 3 9\n3 4 2\n3 5 4\n", "9", "2\n1 2 9\n"},
		{size + "  m: {int: 0..20}\n- g: {graph: [n, m], connected: true, weight: 1..9}", "4 5\n1 2 1\n2 3 1\n3 4 8\n4 1 1\n1 3 1\n", "8", "2 1\n"},
		{"input:\n- t: {int: 1..9}\n- c: {repeat: t, each: [{s: {string: 1..9}}]}", "3\nabc\nxyzzy\nq\n", "zz", "1\nzz\n"},
	} {
		s := testenv.Must(parse(test.description)).Shape
		shrunk := s.Shrink(t.Context(), testenv.Must(s.Read([]byte(test.input), nil)), func(input Input) bool { return bytes.Contains(s.Write(input), []byte(test.needed)) })
		if got := s.Write(shrunk); !bytes.HasPrefix(got, []byte(test.want)) {
			t.Errorf("%q: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestReducingKeepsAnInputValidAndNoLarger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyDescription(t).Shape
		seed := Seed(rapid.Uint64().Draw(t, "seed"))
		start, err := s.Varied(20, seed).Draw(context.Background(), seed)
		if err != nil {
			t.Skip(err)
		}
		reduced := s.Reduce(context.Background(), start, 0.5)
		if _, err := s.Read(s.Write(reduced), nil); err != nil || s.Size(reduced).Count > s.Size(start).Count {
			t.Fatalf("%v:\n%s", err, s.Write(reduced))
		}
	})
}

func TestReducingCutsTheMiddle(t *testing.T) {
	for _, test := range []struct {
		description, input, want string
		size                     Size
	}{
		{size + "  m: {int: 1..9}\n- g: {grid: [n, m], cells: a-z}", "4 4\nabcd\nefgh\nijkl\nmnop\n", "2 2\nad\nmp\n", Size{4, "cell"}},
		{"input:\n- s: {string: 1..9}", "aaaaaaab\n", "aaab\n", Size{4, "character"}},
		{"input:\n- n: {int: 1..99}", "40\n", "20\n", Size{20, ""}},
	} {
		s := testenv.Must(parse(test.description)).Shape
		reduced := s.Reduce(t.Context(), testenv.Must(s.Read([]byte(test.input), nil)), 0.5)
		if got := string(s.Write(reduced)); got != test.want || s.Size(reduced) != test.size {
			t.Errorf("%q: got %q, of %v", test.input, got, s.Size(reduced))
		}
	}
}
