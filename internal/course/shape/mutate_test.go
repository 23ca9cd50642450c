package shape

import (
	"bytes"
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMutationsGiveValidInputsAndKeepTheOriginal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		recipe := anyDescription(t)
		recipe.SizeWidth = 5
		seed := Seed(rapid.Uint64().Draw(t, "seed"))
		start, err := recipe.Draw(context.Background(), seed)
		s := recipe.Shape
		mutations := s.Mutations()
		if err != nil || len(mutations) == 0 {
			t.Skip(err)
		}
		before := s.Write(start)
		for _, m := range append(mutations, Combine(mutations, seed), Combine(mutations, seed+1)) {
			changed := m.Apply(start, seed)
			if !bytes.Equal(s.Write(start), before) {
				t.Fatalf("%s changed the original", m.Name)
			}
			if changed == nil {
				continue
			}
			if _, err := s.Read(s.Write(changed), nil); err != nil {
				t.Fatalf("%s: %v", m.Name, err)
			}
		}
	})
}

const (
	rangeQueries = size + "- q: {repeat: 3, each: [{i: {int: 1..n}, j: {int: i..n}}]}"
	threeWords   = "input:\n- q: {repeat: 4, each: [{op: {choice: [add, find, size]}}]}"
	twoStrings   = "input:\n- s: {string: 1..9}\n- p: {string: 1..9}"
)

func TestOneMutationReaches(t *testing.T) {
	for _, test := range []struct{ name, description, input, want string }{
		{name: "wide ranges", description: rangeQueries, input: "9\n2 3\n5 8\n7 7\n", want: "9\n1 3\n1 8\n1 7\n"},
		{name: "a bound moved", description: rangeQueries, input: "9\n2 3\n5 8\n7 7\n", want: "9\n9 9\n9 9\n9 9\n"},
		{name: "a copied round", description: rangeQueries, input: "9\n2 3\n5 8\n7 7\n", want: "9\n2 3\n2 3\n2 3\n"},
		{
			name:        "one command",
			description: threeWords,
			input:       "size\nadd\nfind\nadd\n",
			want:        "find\nfind\nfind\nfind\n",
		},
		{name: "phases", description: threeWords, input: "size\nadd\nfind\nadd\n", want: "add\nadd\nfind\nsize\n"},
		{name: "a near match", description: twoStrings, input: "question\nanswered\n", want: "aaaaaaaa\naaaz\n"},
		{name: "a palindrome", description: twoStrings, input: "abcde\nx\n", want: "abcba\nx\n"},
		{
			name:        "a lone source",
			description: "input:\n- g: {matrix: [2, 3], of: {int: -1..1}}",
			input:       "1 -1 0\n-1 1 -1\n",
			want:        "0 0 0\n0 0 1\n",
		},
		{
			name:        "a lone element in each test",
			description: "input:\n- t: {repeat: 2, each: [{a: {list: 3, of: {int: 0..9}}}]}",
			input:       "1 2 3\n4 5 6\n",
			want:        "0 0 9\n0 0 9\n",
		},
		{name: "a falling order", description: size + "- p: {permutation: n}", input: "3\n2 3 1\n", want: "3\n3 2 1\n"},
	} {
		s := testenv.Must(parse(test.description)).Shape
		input := testenv.Must(s.Read([]byte(test.input), nil))
		reaches := func(m Mutation) bool {
			changed := m.Apply(input, 1)
			return changed != nil && string(s.Write(changed)) == test.want
		}
		if !slices.ContainsFunc(s.Mutations(), reaches) {
			t.Errorf("%s: no mutation gives %q", test.name, test.want)
		}
	}
}

func TestStartsLeanOneName(t *testing.T) {
	s := testenv.Must(parse(rangeQueries + "\nrequire: all(q, .i != .j)")).Shape
	startsAtOne := func(r Recipe) bool {
		input, err := r.Draw(t.Context(), 1)
		return err == nil && bytes.Count(s.Write(input), []byte("\n1 ")) == 3
	}
	leaning := slices.DeleteFunc(s.Starts(), func(r Recipe) bool { return r.Shape == s })
	if !slices.ContainsFunc(leaning, startsAtOne) {
		t.Error("no start has every i at its lower bound")
	}
}
