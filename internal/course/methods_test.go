package course

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

const twoFunctions = "time_limit: 1s\nmemory_limit: 64MB\nmethods: [int twice(int n), int half(int n)]\n"

func TestMistakesInMethods(t *testing.T) {
	for keys, want := range map[string]string{
		"class: Pile": "list the methods",
		"class: Pile\nmethods: [void push(int x)]":                            "no method returns anything",
		"methods: [int isEmpty(), bool is_empty()]":                           "the name is_empty is taken",
		"function: int f()\nmethods: [int g()]":                               "function is for one function alone",
		"class: TreeNode\nmethods: [int g()]":                                 "TreeNode is the name of a type",
		"methods: [int add(int a, int b)]":                                    "put the whole value in quotes",
		"scoring: groups\ngroups: [{methods: [f]}]":                           "it has none",
		"methods: [int size()]\nscoring: groups\ngroups: [{methods: [sise]}]": `did you mean "size"`,
	} {
		if _, err := load("time_limit: 1s\nmemory_limit: 64MB\n" + keys); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

func TestGroupsChooseCasesByMethod(t *testing.T) {
	const own = "scoring: groups\ngroups: [{name: one, points: 1, methods: twice}, {name: two, points: 2, methods: [twice, half]}]"
	for _, test := range []struct{ scoring, third, want string }{
		{"", "half(4)", "twice 50 [a]; half 50 [b c]; "},
		{"scoring: all", "half(4)", " 100 [sample-1 a b c]; "},
		{own, "half(4)\ntwice(1)", "one 1 [a]; two 2 [a b c]; "},
		{"", "half(4)\ntwice(1)", "case c calls half, twice, and no group has just those methods"},
		{"", "\nhalve(4)", "c.in:2: "},
	} {
		var files []string
		for name, calls := range map[string]string{"sample-1": "twice(1)", "a": "twice(2)", "b": "half(2)", "c": test.third} {
			files = append(files, "testcases/p/"+name+".in", calls, "testcases/p/"+name+".out", "")
		}
		p := testenv.Must(load(twoFunctions+test.scoring, files...))
		scoring, err := p.Worth(testenv.Must(p.CaseFolder().All()))
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, g := range scoring.Groups {
				got += fmt.Sprintf("%s %v %v; ", g.Name, g.Points, g.Cases)
			}
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
