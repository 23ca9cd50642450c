package engine_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/course/value"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const functionLimits = "time_limit: 5s\nmemory_limit: 256MB\ncompare: exact\nfunction: "

var declaresAnswer = regexp.MustCompile(`(?m)^.*\banswer( =|\{|:| \w| \[).*\n`)

// returning is a language's starter code, changed to return an expression.
func returning(l *lang.Language, function *value.Signature, expression string) string {
	return strings.Replace(declaresAnswer.ReplaceAllString(testenv.Must(l.StarterFor(function)), ""), "answer", expression, 1)
}

// worthCompiling leaves out the types whose code a deeper array also runs. Only C's driver has code for each depth.
func worthCompiling(id lang.ID, base value.Base, depth int) bool {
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
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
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
				if r := b.judge(l.ID, returning(l, b.problem.Traits.Signature, expression)); r.Verdict != result.Accepted {
					t.Errorf("%s: %s", kind, describe(r))
				}
			}
		}
	})
}

func TestFunctionsAsStudentsWriteThem(t *testing.T) {
	t.Parallel()
	untidy := programs("untidy")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		b := newBench(t, usualLevel(), newCourse(t, functionLimits+"int solution(int[] a)", nil, "1", "[4, 5]", "4"))
		function := b.problem.Traits.Signature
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
		"print([1, 2])":      {result.WrongAnswer, "Actual:None"},
		"return [True, 2]":   {result.WrongAnswer, "not of type int[]"},
		"raise SystemExit()": {result.RuntimeError, "ended before solution returned"},
		"return [][n]":       {result.RuntimeError, `answer.py", line 2`},
	} {
		expect(t, b.judge("python", "def solution(n):\n    "+body), test.want, test.word)
	}
	r := b.judge("cpp", "#include <vector>\nstd::vector<int> solution(int n) {\n  return oops;\n}")
	expect(t, r, result.CompileError, "does not compile", "answer.cpp:3")
}

func TestResultsAsProgrammersTakesThem(t *testing.T) {
	t.Parallel()
	java := func(returns, body string) string {
		return "import java.util.*;\nclass Solution { public " + returns + " solution() { return " + body + "; } }"
	}
	kotlin := func(body string) string { return "class Solution { fun solution() = " + body + " }" }
	type solution struct{ returns, expected, code string }
	for id, solutions := range map[lang.ID][]solution{
		"java": {
			{"int[]", "[1,2]", java("Queue<Integer>", "new ArrayDeque<>(Arrays.asList(1, 2))")},
			{"int[]", "[1,2]", java("Set<Integer>", "new TreeSet<>(Arrays.asList(2, 1))")},
			{"int[]", "[1,2]", java("long[]", "new long[] {1, 2}")},
			{"long[][]", "[[1]]", java("int[][]", "new int[][] {{1}}")},
			{"int[][]", "[[1]]", java("Integer[][]", "new Integer[][] {{1}}")},
			{"bool[]", "[true]", java("Boolean[]", "new Boolean[] {true}")},
		},
		"kotlin": {
			{"int[]", "[1,2]", kotlin("longArrayOf(1, 2)")},
			{"int[]", "[1,2]", kotlin("arrayOf(1, 2)")},
			{"int[][]", "[[1,2]]", kotlin("arrayOf(sortedSetOf(2, 1))")},
			{"string", `"A"`, kotlin(`"a".toUpperCase()`)},
			{"string", `"a"`, "@file:Suppress(\"unused\")\npackage week3\n" + kotlin(`"A".toLowerCase()`)},
		},
	} {
		t.Run(string(id), func(t *testing.T) {
			t.Parallel()
			skipSlowToolchain(t, id)
			b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil))
			for _, s := range sized(solutions[:3], solutions) {
				b.problem = newCourse(t, functionLimits+s.returns+" solution()", nil, "1", "", s.expected)
				expect(t, b.judge(id, s.code), result.Accepted)
			}
		})
	}
}

func TestAFailingDriverIsTheJudges(t *testing.T) {
	t.Parallel()
	const withoutJSON = "import runpy, sys; sys.modules['json'] = None; runpy.run_path(sys.argv[1])"
	for name, test := range map[string]struct {
		language       lang.ID
		settings, code string
		want           result.Verdict
		word           string
	}{
		"it does not compile": {
			language: "c",
			settings: "{flags: -Dfdopen=no_such_function}",
			code:     "int solution(int n) { return n; }",
			want:     result.JudgeError,
			word:     "gavel's own driver for C functions does not compile",
		},
		"it does not run": {
			language: "python",
			settings: `{run: ["{python}", -c, "` + withoutJSON + `", "{main}"]}`,
			code:     "def solution(n): return n",
			want:     result.JudgeError,
			word:     "gavel's own driver for Python functions fails",
		},
		"strict flags leave a CE the student's": {
			language: "c",
			settings: "{flags: -Wall -Wextra -Werror}",
			code:     "int solution(int n) { return oops; }",
			want:     result.CompileError,
			word:     "oops",
		},
		"a parameter named by a keyword leaves an RE the student's": {
			language: "python",
			settings: "{}",
			code:     "def solution(n): return n // 0",
			want:     result.RuntimeError,
			word:     "division by zero",
		},
	} {
		t.Run(name, func(t *testing.T) {
			settings := files{"gavel.yaml": fmt.Sprintf("languages: {%s: %s}", test.language, test.settings)}
			p := newCourse(t, functionLimits+"int solution(int from)", settings, "1", "2", "2")
			expect(t, newBench(t, usualLevel(), p).judge(test.language, test.code), test.want, test.word)
		})
	}
}

// A trial that failed on a sound toolchain would turn every student's CE and RE into JE.
func TestEveryDriverPassesItsTrial(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		if !buildsQuickly(l.ID) {
			testenv.OnlyInCI(t)
		}
		b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil))
		for _, returns := range []string{"double", "bool", "string", "bool[]", "double[]", "string[][]"} {
			signature := returns + " solution(string[] a, bool b, double[][] c)"
			spec := program.Spec{
				Source:   lang.Source{Language: b.needs(l.ID)},
				Function: testenv.Must(value.ParseSignature(signature)),
				Limits:   plan.BuildLimits(b.problem.Course.Limits),
			}
			limits := program.Limits{Memory: 256 * unit.MiB, Output: unit.MiB, Scratch: unit.MiB, Threads: 64}
			if err := b.engine.CheckRuntime(t.Context(), spec, limits); err != nil {
				t.Errorf("%s: %v", returns, err)
			}
		}
	})
}
