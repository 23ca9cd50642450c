package compare

import (
	"strings"
	"testing"
)

func TestVPL(t *testing.T) {
	for _, test := range []struct {
		want, got string
		// message is "" if the two match.
		message string
	}{
		{"3 -4\n", "x = +03, y = -4\r\n", ""},
		{"3", "3.0", "a number differs at line 1"},
		{"3", "It is 3.", "a number differs at line 1"},
		{"3.0", "It is 3.", ""},
		{"100.0", "100.009", ""},
		{"100.0", "100.011", "a number differs at line 1"},
		{"0.0", "-0.00009", ""},
		{"99999999999999999999", "99999999999999999998", "a number differs at line 1"},
		{"3", "Sum - 3", "a number differs at line 1"},
		{"3", "3\nin 2 steps", "extra number at line 2"},
		{"* 3 4", "Enter 2 numbers: 3 4", ""},
		{"* 3 4", "4", "a number differs at line 1"},
		{"\n", "no digits", ""},
		{"Hello, Ana!", "Your name? HELLO\nana", ""},
		{"Hello, Ana!", "Hello Ana, bye", "a word differs at line 1"},
		{"not prime", "notprime", "a word differs at line 1"},
		{"été", "ÉTÉ", "a word differs at line 1"},
		{"\"a b\"\n", "a b\r\n", ""},
		{`"a b"`, "a  b", "white space differs at line 1"},
		{"\"a\n\"", "a", "white space differs at line 1"},
		{`*"b c"`, "ab c\n", ""},
		{`/^a.b$/`, "a\nb", ""},
		{`/^a.b$/m`, "a\nb", "does not match the expected pattern"},
		{`/^b$/`, "b\n", "does not match the expected pattern"},
		{`/^b$/ mi`, "a\nB\n", ""},
		{`/\d/`, "1", "does not match the expected pattern"},
		{`/^[\d]+\w\/x+?y{,2}$/`, `d\_/`, ""},
	} {
		d, err := Streams(strings.NewReader(test.want), strings.NewReader(test.got), Rules{Mode: VPL})
		message := ""
		if d != nil {
			message = d.Message.English
		}
		if err != nil || message != test.message {
			t.Errorf("%q for %q: %q, %v; want %q", test.got, test.want, message, err, test.message)
		}
	}
}

func TestVPLRefusesAPatternThatItWouldMisread(t *testing.T) {
	for _, pattern := range []string{`/(/`, `/a/g`, `/(a)\1/`, `/\<a/`, `/(?:a)/`, `/a{2}?/`, `/[[=a=]]/`} {
		if err := (Rules{Mode: VPL}).CheckPattern([]byte(pattern)); err == nil {
			t.Errorf("%s was taken", pattern)
		}
	}
}
