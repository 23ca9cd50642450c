package shape

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestShrinkingEndsOnAPlainNumber(t *testing.T) {
	s := testenv.Must(parse("input:\n- x: {int: -2e9..2147483647}")).Shape
	for _, test := range []struct {
		start, want int64
		fails       func(x int64) bool
	}{
		{1987654321, 500000000, func(x int64) bool { return x >= 451618535 }},
		{987654321, 1000000000, func(x int64) bool { return x > 900000000 }},
		{-1234567, -50000, func(x int64) bool { return x <= -46341 }},
		{7654321, 42, func(x int64) bool { return x >= 42 }},
		{7654321, 1, func(x int64) bool { return x%2 != 0 }},
		{math.MaxInt32, math.MaxInt32, func(x int64) bool { return x == math.MaxInt32 }},
	} {
		shrunk := s.Shrink(t.Context(), Input{"x": test.start}, func(input Input) bool { return test.fails(integer(input["x"])) })
		if shrunk["x"] != test.want {
			t.Errorf("from %d: got %d, want %d", test.start, shrunk["x"], test.want)
		}
	}
}

func TestPlainerNumbersArePlainerAndInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64().Draw(t, "n")
		within := interval{least: rapid.Int64Max(n).Draw(t, "least"), most: rapid.Int64Min(n).Draw(t, "most")}
		for _, v := range plainerNumbers(n, within) {
			other := integer(v)
			if other < within.least || other > within.most || other == n || digitsToRead(other) > digitsToRead(n) {
				t.Fatalf("got %d", other)
			}
		}
	})
}

func TestShrinkingLowersACapacityWithWhatFillsIt(t *testing.T) {
	s := testenv.Must(parse("input:\n- room: {int: 2..99}\n- n: {int: 1..99}\n- a: {list: n, of: {int: 0..9}}")).Shape
	isJustOverfull := func(input Input) bool { return integer(input["n"]) == integer(input["room"])+1 }
	shrunk := s.Shrink(t.Context(), testenv.Must(s.Read([]byte("5\n6\n1 2 3 4 5 6\n"), nil)), isJustOverfull)
	if got, want := string(s.Write(shrunk)), "2\n3\n0 0 0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
