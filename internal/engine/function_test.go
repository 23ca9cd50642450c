package engine_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/testenv"
	"gavel/internal/value"
)

const functionLimits = "time_limit: 5s\nmemory_limit: 256MB\ncompare: exact\nfunction: "

var declaresAnswer = regexp.MustCompile(`(?m)^.*\banswer( =|\{|:| \w| \[).*\n`)

// returning is a language's starter code, changed to return an expression.
func returning(l *language.Language, function *value.Signature, expression string) string {
	return strings.Replace(declaresAnswer.ReplaceAllString(testenv.Must(l.StarterFor(function)), ""), "answer", expression, 1)
}

// worthCompiling leaves out the types whose code a deeper array also runs. Only C's driver has code for each depth.
func worthCompiling(id language.ID, base value.Base, depth int) bool {
	switch {
	case !testenv.InCI() && !buildsQuickly(id):
		return base == value.String && depth == 3
	case depth == 0:
		return id != "kotlin" || base == value.Long
	case depth == 1:
		return id == "c"
	case depth == 3:
		return id != "c" && base == value.String
	}
	return true
}

func TestEveryTypeSurvivesEveryDriver(t *testing.T) {
	t.Parallel()
	samples := map[value.Base][]string{
		value.Int: {"-2147483648", "2147483647", "0"}, value.Long: {"-9223372036854775808", "9223372036854775807", "-1"},
		value.Double: {"-0.1", "1.7976931348623157e308", "5e-324", "3.0"}, value.Bool: {"true", "false"},
		value.String: {`"a \"b\" \\ 'c'"`, `"한글 😀"`, `""`, `"\n\t\u0001 12 "`},
	}
	eachLanguage(t, func(t *testing.T, l *language.Language) {
		b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil))
		for base, values := range samples {
			if base == value.Long && l.ID == "javascript" {
				values = []string{"-9007199254740991", "9007199254740991"}
			}
			row := "[" + strings.Join(values, ",") + "]"
			for depth, literals := range [][]string{values, {row, "[]"}, {"[" + row + ",[]," + row + "]", "[]", "[[]]"}, {"[[" + row + "],[],[[]]]"}} {
				if !worthCompiling(l.ID, base, depth) {
					continue
				}
				var cases []string
				for i, literal := range literals {
					cases = append(cases, fmt.Sprint(i), "\"before\"\n"+literal+"\n[1]\n", literal)
				}
				kind := value.Type{Base: base, Depth: depth}
				b.problem = newCourse(t, fmt.Sprintf("%s%s solution(string s, %s x, int[] a)", functionLimits, kind, kind), nil, cases...)
				expression := "x"
				if l.ID == "c" && base == value.String {
					expression = "(void*)x"
				}
				if r := b.judge(l.ID, returning(l, b.problem.Function, expression)); r.Verdict != result.Accepted {
					t.Errorf("%s: %s", kind, describe(r))
				}
			}
		}
	})
}

func TestFunctionsAsStudentsWriteThem(t *testing.T) {
	t.Parallel()
	untidy := programs("untidy")
	eachLanguage(t, func(t *testing.T, l *language.Language) {
		b := newBench(t, usualLevel(), newCourse(t, functionLimits+"int solution(int[] a)", nil, "1", "[4, 5]", "4"))
		function := b.problem.Function
		expect(t, b.judge(l.ID, untidy(l)), result.Accepted)
		if !testenv.InCI() && !buildsQuickly(l.ID) {
			return
		}
		expect(t, b.judge(l.ID, testenv.Must(l.StarterFor(function))), result.WrongAnswer, "Expected:4 Actual:0")
		wrong := []string{"int solve(int[] a)"}
		if l.ID != "javascript" {
			wrong = append(wrong, "int solution(string a, string b, string c)")
		}
		if l.ID == "c" || l.ID == "cpp" || l.ID == "java" {
			wrong = append(wrong, "int solution(double[] a)", "double solution(int[] a)")
		}
		for _, signature := range wrong {
			r := b.judge(l.ID, testenv.Must(l.StarterFor(testenv.Must(value.ParseSignature(signature)))))
			expect(t, r, result.CompileError, "expected: "+l.Signature(function))
		}
	})
}

func TestFunctionThatMisbehaves(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, functionLimits+"int[] solution(int n)", nil, "1", "2", "[1,2]"))
	for body, test := range map[string]struct {
		want result.Verdict
		word string
	}{
		"return (1, 2.0)":    {result.Accepted, ""},
		"return [1, 3]":      {result.WrongAnswer, "differs at [1]"},
		"print([1, 2])":      {result.WrongAnswer, "Actual:null"},
		"return [True, 2]":   {result.WrongAnswer, "not of type int[]"},
		"raise SystemExit()": {result.RuntimeError, "ended before solution returned"},
		"return [][n]":       {result.RuntimeError, `answer.py", line 2`},
	} {
		expect(t, b.judge("python", "def solution(n):\n    "+body), test.want, test.word)
	}
	r := b.judge("cpp", "#include <vector>\nstd::vector<int> solution(int n) {\n  return oops;\n}")
	expect(t, r, result.CompileError, "does not compile", "answer.cpp:3")
}
