package document

import (
	"strings"
	"testing"
)

func TestSet(t *testing.T) {
	tests := []struct {
		name  string
		saved string
		path  string
		// want is "" where the edit must be refused.
		want string
	}{
		{name: "an empty file", path: "a", want: "a: new\n"},
		{name: "a comment stays", saved: "# top\na:  old # why\nb: 1\n", path: "a", want: "# top\na:  new # why\nb: 1\n"},
		{name: "a quoted value", saved: "a: \"old\"\n", path: "a", want: "a: new\n"},
		{name: "no last newline", saved: "b: 1", path: "a.x.y", want: "b: 1\na: {x: {y: new}}\n"},
		{name: "as Windows saves it", saved: "\uFEFFb: 1\r\n", path: "a", want: "\uFEFFb: 1\r\na: new\r\n"},
		{name: "CP949 stays", saved: "t: \xc7\xd1\na: old # \xb1\xdb\n", path: "a", want: "t: \xc7\xd1\na: new # \xb1\xdb\n"},
		{name: "into a block", saved: "a:\n  x: 1\nb: 2\n", path: "a.y.z", want: "a:\n  y: {z: new}\n  x: 1\nb: 2\n"},
		{name: "into braces", saved: "a:\n  x: {m: 1}\n", path: "a.x.t", want: "a:\n  x: {t: new, m: 1}\n"},
		{name: "inside braces", saved: "a: {x: {t: old, m: 1}}\n", path: "a.x.t", want: "a: {x: {t: new, m: 1}}\n"},
		{name: "a value that another key shares", saved: "a: &s\n  t: old\nb: *s\n", path: "a.t"},
		{name: "UTF-16", saved: "\xff\xfea\x00:\x00 \x001\x00\n\x00", path: "a"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := Set([]byte(test.saved), "cp949", "new", strings.Split(test.path, ".")...)
			if string(got) != test.want || (err != nil) != (test.want == "") {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}
