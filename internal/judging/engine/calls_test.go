package engine_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course/value"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const (
	callLimits = "time_limit: 5s\nmemory_limit: 256MB\ncompare: exact\nscoring: cases\n"
	pileClass  = callLimits + "class: Pile(int room)\nmethods: [void push(int value), int pop() throws, bool isEmpty()]"
)

var definesIsEmpty = regexp.MustCompile(`(?mi)^.*is_?empty\(.*\n`)

func TestClassInEveryLanguage(t *testing.T) {
	t.Parallel()
	piles := programs("pile")
	long := strings.Repeat("push(1)\npop()\n", 2*lang.FlushedCalls)
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		b := newBench(t, usualLevel(), newCourse(t, pileClass, nil,
			"AC-order", "Pile(2)\npush(1)\npush(2)\npop()\npop()\n", "2\n1\n",
			"AC-throws", "Pile(2)\npop()\npush(4)\npop()\n", value.Thrown+"\n4\n",
			"AC-long", "Pile(2)\n"+long, strings.Repeat("1\n", 2*lang.FlushedCalls),
			"WA-value", "Pile(2)\npush(7)\nisEmpty()\npop()\n", "false\n8\n",
			"RE-crash", "Pile(2)\npush(1)\npush(13)\npop()\n", "13\n",
		))
		r := b.judge(l.ID, piles(l))
		expectByName(t, r)
		expect(t, r, r.Verdict, "call 4 (pop) returned another value", "Expected:8 Actual:7", "in call 3 (push)", "Call:push(13)")
		if !testenv.InCI() && !buildsQuickly(l.ID) {
			return
		}
		b.problem = newCourse(t, pileClass, nil,
			"AC-others", "Pile(2)\npush(1)\npop()\n", "1\n",
			"RE-missing", "Pile(2)\nisEmpty()\n", "true\n",
		)
		r = b.judge(l.ID, definesIsEmpty.ReplaceAllString(piles(l), ""))
		expectByName(t, r)
		function := b.problem.Traits.Signature
		expect(t, r, r.Verdict, "isEmpty is missing", l.Declaration(function, function.Method("isEmpty")))
	})
}

func TestStarterOfAClassRunsAndAnotherClassDoesNot(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		b := newBench(t, usualLevel(), newCourse(t, pileClass, nil, "1", "Pile(2)\npush(1)\nisEmpty()\npop()\n", "false\n1\n"))
		starter := testenv.Must(l.StarterFor(b.problem.Traits.Signature))
		expect(t, b.judge(l.ID, starter), result.WrongAnswer, "call 4 (pop)")
		if buildsQuickly(l.ID) {
			other := strings.NewReplacer("Pile", "Heap", "pile", "heap").Replace(starter)
			expect(t, b.judge(l.ID, other), result.CompileError, "Pile")
		}
	})
}

var (
	returnsZero     = regexp.MustCompile(`(?m)return [^;\n]*(;?)$`)
	endsWithZero    = regexp.MustCompile(`(?m)( -> .* \{\n    ).*$`)
	lengthsOfResult = strings.NewReplacer(
		"*answer_len = 0", "*answer_len = x_len",
		"*answer_rows = 0", "*answer_rows = x_rows",
		"*answer_lens = NULL", "*answer_lens = (size_t*)x_lens")
	returnsText = regexp.MustCompile(`(?m)^(char\*+)( echo.*\{[^}]*return )x`)
)

// echoing is the starter code of some functions, changed so that each that has a result returns its x.
func echoing(l *lang.Language, functions *value.Signature) string {
	code := testenv.Must(l.StarterFor(functions))
	if l.Dialect == "rust" {
		nodes, rest, _ := strings.Cut(code, "\nfn ")
		return nodes + "\nfn " + endsWithZero.ReplaceAllString(rest, "${1}x")
	}
	code = lengthsOfResult.Replace(returnsZero.ReplaceAllString(code, "return x$1"))
	return returnsText.ReplaceAllString(code, "$1$2($1)x")
}

func TestEveryTypeSurvivesEveryDriverOfCalls(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		samples := map[value.Base][]string{
			value.Int:      {"-2147483648", "2147483647", "0"},
			value.Long:     {"-9223372036854775808", "9223372036854775807"},
			value.Double:   {"-0.1", "1.7976931348623157e308", "5e-324", "3.0"},
			value.Bool:     {"true", "false"},
			value.String:   {`"a \"b\" \\ 'c'), ("`, `"한글 😀"`, `""`, `"\n\t\u0001 12 "`},
			value.Char:     {`"a"`, `" "`, `"\""`, `"\\"`, `"7"`, `"\n"`, `"\u0000"`},
			value.ListNode: {"[]", "[1]", "[-2147483648,5,5,2147483647]"},
			value.TreeNode: {"[]", "[1]", "[1,null,2,3]", "[4,2,7,null,3,6,null,null,null,5]"},
		}
		if l.ID == "javascript" {
			samples[value.Long] = []string{"-9007199254740991", "9007199254740991"}
		}
		manifest := callLimits + "methods:\n  - int both(int x, inout string[] words)\n"
		cases := []string{"both", `both(3, ["a"])`, `[3,["a"]]`}
		add := func(name, signature string, literals []string) {
			manifest += fmt.Sprintf("  - %s\n", signature)
			var calls string
			for _, literal := range literals {
				calls += fmt.Sprintf("%s(%s)\n", name, literal)
			}
			cases = append(cases, name, calls, strings.Join(literals, "\n"))
		}
		for _, base := range value.Bases() {
			row := "[" + strings.Join(samples[base], ",") + "]"
			byDepth := [][]string{samples[base], {row, "[]"}, {"[" + row + ",[]," + row + "]", "[]", "[[]]"}}
			for depth, literals := range byDepth {
				if base == value.Void {
					continue
				}
				kind := value.Type{Base: base, Depth: depth}
				suffix := fmt.Sprint(strings.ToLower(string(base)), depth)
				add("echo"+suffix, fmt.Sprintf("%s echo%s(%s x)", kind, suffix, kind), literals)
				if depth > 0 || base.IsNode() {
					add("keep"+suffix, fmt.Sprintf("void keep%s(%s x)", suffix, kind), literals)
				}
			}
		}
		// One run is enough, and a JVM's start is slow.
		var input, output string
		for i := 0; i < len(cases); i += 3 {
			input += cases[i+1] + "\n"
			output += cases[i+2] + "\n"
		}
		b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "all", input, output))
		expect(t, b.judge(l.ID, echoing(l, b.problem.Traits.Signature)), result.Accepted)
	})
}

func TestNodesAsOnLeetCode(t *testing.T) {
	t.Parallel()
	solutions := map[lang.ID]string{
		"c": "#include <stddef.h>\nstruct ListNode* close_up(struct ListNode* head) {\n" +
			"if (head->next) head->next->next = head;\nreturn head; }",
		"cpp": "class Solution { public: ListNode* closeUp(ListNode* head) {\n" +
			"if (head->next) head->next->next = head;\nreturn head; } };",
		"python": "class Solution:\n  def closeUp(self, head: ListNode) -> ListNode:\n" +
			"    if head.next: head.next.next = head\n    return head",
		"java": "class Solution { public ListNode closeUp(ListNode head) {\n" +
			"if (head.next != null) head.next.next = head;\nreturn head; } }",
		"javascript": "var closeUp = function(head) { if (head.next) head.next.next = head; return head; };",
		"go": "package main\nfunc closeUp(head *ListNode) *ListNode {\n" +
			"if head.Next != nil { head.Next.Next = head }\nreturn head }",
	}
	for id, code := range solutions {
		t.Run(string(id), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, usualLevel(), newCourse(t, callLimits+"function: ListNode closeUp(ListNode head)", nil,
				"AC-one", "[1]", "[1]",
				"WA-cycle", "[1,2]", "[1,2]",
			))
			r := b.judge(id, code)
			expectByName(t, r)
			expect(t, r, r.Verdict, "leads back into itself")
		})
	}
}

func TestClassThatMisbehaves(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(pileClass, "5s", "500ms", 1)
	b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "1", "Pile(2)\npush(5)\npop()\npop()\n", "5\n"+value.Thrown))
	for _, test := range []struct {
		pop  string
		want result.Verdict
		word string
	}{
		{"return self.values.pop()", result.Accepted, ""},
		{"return 5", result.WrongAnswer, "call 4 (pop) should have thrown"},
		{"raise ValueError()", result.WrongAnswer, "call 3 (pop) threw an exception"},
		{"return '5'", result.WrongAnswer, "not of type int"},
		{"raise SystemExit()", result.RuntimeError, "ended early, in call 3 (pop)"},
		{"return self.pop()", result.RuntimeError, "in call 3 (pop)"},
		{"[0 for _ in range(10**9) if _ < 0]", result.TimeLimit, "in call 3 (pop)"},
	} {
		code := strings.Replace(programs("pile")(b.needs("python")), "return self.values.pop()", test.pop, 1)
		expect(t, b.judge("python", code), test.want, test.word)
	}
}

func TestAnObjectThatIsNotFreedIsALeak(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(pileClass, "scoring: cases", "scoring: groups", 1) +
		"\ngroups: [{name: memory, points: 1, cases: ['*'], memcheck: true}]"
	b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "1", "Pile(2)\npush(1)\npop()\n", "1\n"))
	b.needsValgrind()
	pile := programs("pile")(b.needs("c"))
	expect(t, b.judge("c", pile), result.Accepted)
	expect(t, b.judge("c", strings.Replace(pile, "pile_free", "unused", 1)), result.RuntimeError, "leak at answer.c")
}
