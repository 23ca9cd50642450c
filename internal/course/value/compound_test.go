package value_test

import (
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course/value"
)

func TestCompoundSignatures(t *testing.T) {
	for typed, want := range map[string]string{
		"Map<String,int[]>f(tuple< int ... >[]a,char ? c)":             "map<string, int[]> f(tuple<int...>[] a, char? c)",
		"void f(map<int, tuple<int, long long>> m, tuple<int[]...> t)": "void f(inout map<int, tuple<int, long>> m, tuple<int[]...> t)",
		"int f(map m)":                 "say what the map holds",
		"int f(map<int> m)":            "a type of keys and a type of values",
		"int f(map<double, int> m)":    "double cannot be a map's key",
		"int f(map<int, int m)":        "is not a type and a name",
		"int f(tuple<int> t)":          "write tuple<int...>",
		"int f(tuple<int, int...> t)":  "is not a type and a name",
		"int f(int?? n)":               "remove the second ?",
		"int f(TreeNode? root)":        "TreeNode cannot be in a map",
		"int f(inout tuple<int...> t)": "cannot change t",
		"map<string, bool> f() throws": "is an exception in a case",
	} {
		got, err := value.ParseSignature(typed)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", typed, got, err, want)
		}
	}
}

func TestCompoundValues(t *testing.T) {
	const refused = ""
	for _, test := range []struct{ kind, typed, want string }{
		{"map<int, int?>", ` { "10" : 1.0, "9": null } `, `{"9":null,"10":1}`},
		{"map<int, map<char, bool>>", `{2={"b"=true,"a"=false},1={}}`, `{"1":{},"2":{"a":false,"b":true}}`},
		{"map<int, int>", `{"1"=1}`, refused},
		{"map<int, int>", `{"01":1}`, refused},
		{"map<int, int>", `{"":1}`, refused},
		{"map<string, int>", `{1=1}`, refused},
		{"map<string, int>", `{"a":1,"a":1}`, refused},
		{"map<string, int>", `{"a":1]`, refused},
		{"tuple<string, int?>[]", `[["a", null], ["", 2]]`, `[["a",null],["",2]]`},
		{"tuple<int, int>", `[1]`, refused},
		{"tuple<int, int>", `[1,2,3]`, refused},
		{"int?", `nil`, refused},
		{"int?[]", `null`, refused},
		{"char", `"\u0041"`, `"A"`},
		{"char", `"é"`, refused},
		{"char", `""`, refused},
	} {
		kind := testenv.Must(value.ParseSignature(test.kind + " f()")).Result
		var parsed string
		if v, err := value.Parse(kind, []byte(test.typed)); err == nil {
			parsed = string(value.Append(nil, v))
		}
		var rewritten strings.Builder
		if value.Rewrite(&rewritten, kind, strings.NewReader(test.typed)) != nil {
			rewritten.Reset()
		}
		if parsed != test.want || strings.TrimSpace(rewritten.String()) != test.want {
			t.Errorf("%s as %s: got %q and %q, want %q", test.typed, kind, parsed, &rewritten, test.want)
		}
	}
}
