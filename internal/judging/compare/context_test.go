package compare

import (
	"strings"
	"testing"
)

func TestContext(t *testing.T) {
	many := strings.Repeat("0\n", 9)
	for _, c := range []struct {
		expected, actual string
		rules            Rules
		want             string
	}{
		{expected: "4 3 2 1\n", actual: "1  2 3 4 \r\n", want: "4 3 2 1|1 2 3 4"},
		{expected: "a\n", actual: "a\nb\n", want: "a|a\nb"},
		{expected: "a b\n", actual: "a  c\n", rules: Rules{Mode: Lines}, want: "a b|a  c"},
		{expected: many + "1\n" + many, actual: many + "2", want: "…\n0\n0\n1\n0\n0\n0\n0\n0\n…|…\n0\n0\n2"},
		{expected: "1 2\n3\n", actual: "1\n2\n4\n"},
		{expected: "1.0 2\n", actual: "1.001 3\n", rules: Rules{Numbers: true}},
		{expected: strings.Repeat("1 ", 200), actual: "2"},
	} {
		want, got, found := Context(c.expected, c.actual, c.rules)
		if found != (c.want != "") || found && want+"|"+got != c.want {
			t.Errorf("%q and %q: got %q, %q, %v", c.expected, c.actual, want, got, found)
		}
	}
}
