package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course/value"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// compoundSamples has values of each type, and the languages that have no such type.
var compoundSamples = []struct {
	kind    string
	values  []string
	refused []lang.ID
}{
	{"tuple<int...>", []string{"[]", "[1]", "[2,1]"}, nil},
	{"map<string, int>", []string{"{}", `{"":0,"a=\"}":-1,"한":2}`}, []lang.ID{"c"}},
	{"map<long, map<char, double[]>>", []string{`{"-5":{},"9":{"=":[0.5],"a":[]},"10000000000":{}}`}, []lang.ID{"c"}},
	{"map<int, bool?>[]", []string{"[]", `[{},{"1":null,"2":false}]`}, []lang.ID{"c"}},
	{"int?", []string{"null", "0"}, []lang.ID{"c"}},
	{"string?[]", []string{"[null]", `["null","",null]`}, []lang.ID{"c"}},
	{"int[]?", []string{"null", "[]", "[1]"}, []lang.ID{"c"}},
	{"tuple<string, int>[]", []string{"[]", `[["b",1],["a",2]]`}, []lang.ID{"c", "go"}},
	{"tuple<tuple<char, string[]>?...>", []string{`[null,["'",["x"]]]`}, []lang.ID{"c", "go"}},
	{"tuple<int, bool, string?>", []string{`[1,true,null]`}, []lang.ID{"c", "go", "java"}},
	{"tuple<int, int, int, long>", []string{`[1,2,3,4]`}, []lang.ID{"c", "go", "java", "kotlin"}},
}

// replayers has the format of a program's further function, which holds explain's code for some calls.
var replayers = map[lang.ID]string{
	"cpp": "\nvoid replay() {\n%s}\n", "go": "\nfunc replay() {\n%s}\n", "rust": "\nfn replay() {\n%s}\n", "kotlin": "\nfun replay() {\n%s}\n",
	"java": "\nclass Replay { void replay() {\n%s} }\n", "python": "\n%s", "pypy": "\n%s", "javascript": "\n%s",
}

// withReplay adds the calls of an input to a solution as code, which then has to compile.
func withReplay(l *lang.Language, function *value.Signature, code, input string) string {
	source := lang.Source{Language: l, Files: []lang.File{{Text: code}}}
	return code + fmt.Sprintf(replayers[l.ID], source.CallsAsCode(function, testenv.Must(function.ParseCalls([]byte(input))), nil))
}

func TestCompoundTypesSurviveEveryDriver(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		manifest, input, output := callLimits+"methods:\n", "", ""
		for i, sample := range compoundSamples {
			signature := fmt.Sprintf("%s echo%d(%[1]s x)", sample.kind, i)
			err := l.CheckFunction(testenv.Must(value.ParseSignature(signature)))
			if slices.Contains(sample.refused, l.ID) != (err != nil) || err != nil && !strings.HasPrefix(err.Error(), l.Name+" cannot be used") {
				t.Fatalf("%s: %v", sample.kind, err)
			}
			if err != nil {
				continue
			}
			manifest += "  - " + signature + "\n"
			for _, v := range sample.values {
				input += fmt.Sprintf("echo%d(%s)\n", i, v)
				output += v + "\n"
			}
		}
		cases := []string{"AC-all", input, output, "WA-order", "echo0([1, 2])", "[2,1]"}
		if l.ID != "c" {
			manifest += "  - void keep(map<string, int> x)\n"
			input += `keep({"a": 1})`
			cases = append(cases, "AC-order", `keep({"b": 1, "a": 2})`, `{"b": 1, "a": 2}`,
				"WA-key", `echo1({"a": 1})`, `{"b":1}`, "WA-absent", "echo4(null)", "0")
		}
		b := newBench(t, usualLevel(), newCourse(t, manifest, nil, cases...))
		code := echoing(l, b.problem.Traits.Signature)
		if l.ID != "c" {
			code = withReplay(l, b.problem.Traits.Signature, code, input)
		}
		expectByName(t, b.judge(l.ID, code))
	})
}

// A trial is a plain function's starter code, whose driver differs from that of several functions.
func TestStartersWithCompoundResultsRun(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		signature, output := "map<char, int[]>[] solution(map<int, string?> m, char c)", "[]"
		if l.ID == "c" {
			signature, output = "char solution(tuple<int...> m, char c)", `"\u0000"`
		}
		input := map[bool]string{true: "[1]", false: `{"1": null}`}[l.ID == "c"] + "\n\"a\""
		b := newBench(t, usualLevel(), newCourse(t, functionLimits+signature, nil, "1", input, output))
		expect(t, b.judge(l.ID, testenv.Must(l.StarterFor(b.problem.Traits.Signature))), result.Accepted)
	})
}

func TestCompoundResultsOfScripts(t *testing.T) {
	t.Parallel()
	const counts = `{"1":null,"2":3}`
	for _, test := range []struct {
		id                      lang.ID
		returns, expected, code string
		want                    result.Verdict
	}{
		{"python", "tuple<int...>", "[1,2,3]", "pairs[0][1:] + (2, 3)", result.Accepted},
		{"python", "int", "5", "{pairs: 5}[(('a', 1),)]", result.Accepted},
		{"python", "map<int, int?>", counts, "{2: 3, 1: None}", result.Accepted},
		{"python", "map<int, int?>", counts, "{'1': None, '2': 3}", result.WrongAnswer},
		{"python", "map<int, int?>", counts, "{True: None, 2: 3}", result.WrongAnswer},
		{"python", "map<int, int?>", counts, "{2: 3}", result.WrongAnswer},
		{"python", "map<string, int?>", counts, "{1: None, 2: 3}", result.WrongAnswer},
		{"python", "map<string, int>", "{}", "[]", result.WrongAnswer},
		{"python", "tuple<int, int>", "[1,2]", "(1, 2, 3)", result.WrongAnswer},
		{"python", "char", `"a"`, "'ab'", result.WrongAnswer},
		{"javascript", "map<int, int?>", counts, "({2: 3, 1: undefined})", result.Accepted},
		{"javascript", "map<int, int?>", counts, "({2: 3, 1: NaN})", result.WrongAnswer},
		{"javascript", "map<int, int?>", counts, "new Map([['1', null], ['2', 3]])", result.WrongAnswer},
		{"javascript", "map<int, int>", "{}", "new Set([1])", result.WrongAnswer},
	} {
		t.Run(test.code, func(t *testing.T) {
			manifest := functionLimits + test.returns + " solution(tuple<tuple<string, int>...> pairs)"
			b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "1", `[["a", 1]]`, test.expected))
			start := map[lang.ID]string{"python": "solution = lambda pairs: ", "javascript": "const solution = (pairs) => "}
			expect(t, b.judge(test.id, start[test.id]+test.code), test.want)
		})
	}
}

func TestJavaTakesListsForArrays(t *testing.T) {
	t.Parallel()
	const manifest = callLimits + `class: Bag(int[] first)
methods:
  - int sum(long[][] rows, string[][] words, int[][] more)
  - void turn(inout int[] values)
  - int pick(int[] values)
  - int[] held(map<string, int[]> named, char[] key)
  - int other(int[] values)`
	const code = `import java.util.*;
class Bag {
    final int size;
    Bag(final ArrayList<Integer> first) { size = first.size(); }
    int sum(List<List<Long>> rows, java.util.LinkedList<String[]> words, ArrayList<Integer> more[]) {
        return (int) (size + rows.get(1).get(0) + words.getFirst().length + more[0].get(0));
    }
    void turn(List<Integer> values) { Collections.reverse(values); }
    int pick(List<Integer> values) { return -1; }
    int pick(int[] values) { return values[0]; }
    List<Integer> held(TreeMap<String, List<Integer>> named, Character[] key) { return named.get("" + key[0]); }
    int other(List<String> values) { return 1; }
}`
	const input = "Bag([7, 7])\nsum([[], [10]], [[\"a\"]], [[100]])\nturn([1, 2])\npick([4])\nheld({\"k\": [5]}, [\"k\"])\n"
	b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "AC-lists", input, "113\n[2,1]\n4\n[5]\n", "RE-other", "Bag([])\nother([1])", "1"))
	expectByName(t, b.judge("java", withReplay(b.needs("java"), b.problem.Traits.Signature, code, input)))
	b.problem = newCourse(t, functionLimits+"int solution(int[] a, int i)", nil, "1", "[4, 5]\n1", "5")
	plain := "import java.util.*;\nclass Solution { public int solution(ArrayList<Integer> a, long i) { return a.get((int) i); } }"
	expect(t, b.judge("java", plain), result.Accepted)
}
