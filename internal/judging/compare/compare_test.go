package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/course/value"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestStreams(t *testing.T) {
	near := Rules{Numbers: true, Absolute: 1e-6}
	long := strings.Repeat("x", 3*bufferSize)
	for _, test := range []struct {
		rules            Rules
		want, got, found string
	}{
		{Rules{}, "1 2\n3\n", " 1\r\n2\t3", ""},
		{Rules{}, "", "\n", ""},
		{Rules{}, "12", "1 2", "differs at line 1"},
		{Rules{}, "a\nYes\n", "a\n\nYES\n", "differs at line 3"},
		{Rules{}, "1\n2\n", "1\n", "ends before line 2"},
		{Rules{}, "1\n", "1\n2\n", "extra output at line 2"},
		{Rules{}, "1", " ", "printed nothing"},
		{Rules{}, "1.0", "1", "differs"},
		{Rules{}, long + " 1", " " + long + "\n1", ""},
		{Rules{}, long, long + "x", "differs"},
		{Rules{}, long[:pieceSize] + " x", long[:pieceSize+1], "differs"},
		{Rules{IgnoreCase: true}, "Yes", "yES", ""},
		{near, "0.5 x", "5.00001e-1 x", ""},
		{near, "0.5", "0.500002", "differs"},
		{near, "1", "nan", "differs"},
		{near, "1e308", "inf", "differs"},
		{near, "1e999", "2e999", "differs"},
		{near, "16", "0x10", "differs"},
		{Rules{Numbers: true, Relative: 0.01}, "1000 0", "1010 0", ""},
		{Rules{Numbers: true, Relative: 0.01}, "0", "0.001", "differs"},
		{Rules{Mode: Exact}, "a b\n", "a b\n", ""},
		{Rules{Mode: Exact}, "a b\n", "a b", "white space differs"},
		{Rules{Mode: Exact}, "\n", "aaaa\n", "differs at line 1"},
		{Rules{Mode: Exact}, "a b\n", "a  b\n", "white space differs"},
		{Rules{Mode: Exact, IgnoreCase: true}, "a b\n", "A B\n", ""},
		{Rules{Mode: Lines}, " a b\nc\n", " a b \r\nc\n\n", ""},
		{Rules{Mode: Lines}, "a b\n", "a\nb\n", "differs at line 1"},
		{Rules{Mode: Lines}, "a\n\nb\n", "a\nb\n", "differs at line 2"},
		{Rules{Mode: Unordered}, "a\nb\na\n", "b\na \na", ""},
		{Rules{Mode: Unordered}, "a\nb\na\n", "b\nb\na\n", "line 2 is not expected"},
		{Rules{Mode: Unordered}, "a\nb\n", "b\n", "missing"},
	} {
		d := testenv.Must(Streams(strings.NewReader(test.want), strings.NewReader(test.got), test.rules))
		if (d == nil) != (test.found == "") || d != nil && !strings.Contains(d.Message.English, test.found) {
			t.Errorf("%+v %.20q %.20q: got %+v, want %q", test.rules, test.want, test.got, d, test.found)
		}
	}
}

func TestStreamsAgreeWithTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The prefix puts what follows across the edge of a buffer.
		prefix := strings.Repeat("ab\n", rapid.SampledFrom([]int{0, bufferSize/3 - 2}).Draw(t, "prefix"))
		short := rapid.StringOfN(rapid.RuneFrom([]rune("aab  \n")), 0, 10, -1)
		want, got := prefix+short.Draw(t, "want"), prefix+short.Draw(t, "got")
		for mode, same := range map[Mode]bool{Tokens: slices.Equal(strings.Fields(want), strings.Fields(got)), Exact: want == got} {
			if d := testenv.Must(Streams(strings.NewReader(want), strings.NewReader(got), Rules{Mode: mode})); (d == nil) != same {
				t.Fatalf("%s: got %+v", mode, d)
			}
		}
	})
}

func TestTheSameTokensMatchAcrossAnyWhiteSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.StringMatching("[ab]{1,12}"), 1, 40).Draw(t, "tokens")
		var texts [2]string
		for i := range texts {
			for _, token := range tokens {
				texts[i] += token + rapid.SampledFrom([]string{" ", "\n", "\r\n", " \n", "\t\t\t\t\t\t\t\t\t"}).Draw(t, "space")
			}
		}
		at := rapid.IntRange(0, len(texts[1])-1).Draw(t, "at")
		texts[1] = texts[1][:at] + rapid.SampledFrom([]string{texts[1][at : at+1], "", " ", "a", " a"}).Draw(t, "edit") + texts[1][at+1:]
		d := testenv.Must(Streams(strings.NewReader(texts[0]), strings.NewReader(texts[1]), Rules{Mode: Tokens}))
		if (d == nil) != slices.Equal(tokens, strings.Fields(texts[1])) {
			t.Fatalf("got %+v", d)
		}
	})
}

func TestUnreadableOutputIsNoVerdict(t *testing.T) {
	cut := iotest.ErrReader(fmt.Errorf("1.out.gz: %w", io.ErrUnexpectedEOF))
	if d, err := Streams(cut, strings.NewReader("1"), Rules{}); err == nil {
		t.Errorf("got %+v", d)
	}
}

func TestValues(t *testing.T) {
	for _, test := range []struct {
		rules            Rules
		kind             value.Type
		want, got, found string
	}{
		{Rules{}, value.Type{Base: value.Double}, "0.3", "0.30000000000000004", ""},
		{Rules{Mode: Exact}, value.Type{Base: value.Double}, "0.3", "0.30000000000000004", "another value"},
		{Rules{Numbers: true, Absolute: 0.1}, value.Type{Base: value.Double, Depth: 1}, "[1, 2]", "[1.05, 2.2]", "at [1]"},
		{Rules{}, value.Type{Base: value.Long}, "9007199254740993", "9007199254740992", "another value"},
		{Rules{}, value.Type{Base: value.String}, `"a b"`, `"a  b"`, "another value"},
		{Rules{IgnoreCase: true}, value.Type{Base: value.String}, `"yes"`, `"YES"`, ""},
		{Rules{Mode: Unordered}, value.Type{Base: value.Int, Depth: 2}, "[[1,2],[10],[]]", "[[10],[],[1,2]]", ""},
		{Rules{Mode: Unordered}, value.Type{Base: value.Int, Depth: 2}, "[[1,2]]", "[[2,1]]", "another value"},
		{Rules{Mode: Unordered}, typeOf("tuple<int, int>"), "[1,2]", "[2,1]", "another value"},
		{Rules{Mode: Unordered}, typeOf("int?[]"), "[0,null,-1]", "[null,-1,0]", ""},
		{Rules{}, typeOf("map<string, double>"), `{"a":0.3,"b":1}`, `{"b":1,"a":0.30000000000000004}`, ""},
		{Rules{}, typeOf("map<string, int>"), `{"a":1,"b":2}`, `{"a":2,"b":1}`, "another value"},
		{Rules{IgnoreCase: true}, typeOf("map<string, int>"), `{"a":1,"b":2}`, `{"a":1,"B":2}`, ""},
		{Rules{}, typeOf("map<int, int>?"), "{}", "null", "another value"},
		{Rules{}, typeOf("int[]?"), "null", "[]", "another value"},
	} {
		d := Values(testenv.Must(value.Parse(test.kind, []byte(test.want))), testenv.Must(value.Parse(test.kind, []byte(test.got))), test.rules)
		if (d == nil) != (test.found == "") || d != nil && !strings.Contains(d.Message.English, test.found) {
			t.Errorf("%s %s: got %+v", test.want, test.got, d)
		}
	}
}

func typeOf(spelt string) value.Type {
	return testenv.Must(value.ParseSignature(spelt + " f()")).Result
}
