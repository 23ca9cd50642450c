package value_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/course/value"
)

func shelf() *value.Signature {
	class := testenv.Must(value.ParseConstructor("Shelf(int room)"))
	for _, method := range []string{
		"void put(string name, int[] sizes)", "int take() throws", "void tidy() throws", "bool grow(inout TreeNode root)",
	} {
		class.Methods = append(class.Methods, testenv.Must(value.ParseMethod(method)))
	}
	return class
}

func TestSignaturesOfMethods(t *testing.T) {
	for typed, want := range map[string]string{
		"void sort(int[] a, int n)":        "void sort(inout int[] a, int n)",
		"listnode reverse(ListNode head);": "ListNode reverse(ListNode head)",
		"int pop()  throws":                "int pop() throws",
		"void nothing(int n)":              "nothing can be checked",
		"int f(inout int n)":               "cannot change n",
		"int f(void v)":                    "cannot be void",
		"int pop() throws Empty":           "end pop with throws alone",
		"int f(Treenod root)":              "TreeNode",
	} {
		function, err := value.ParseSignature(typed)
		got := fmt.Sprint(err)
		if err == nil {
			got = function.String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestReadingCalls(t *testing.T) {
	for input, want := range map[string]string{
		"Shelf(2)\r\n\n put ( \"a,)\" ,[1] ) ;\ntake()": `[Shelf(2) put("a,)", [1]) take()]`,
		"Shelf(1)\ngrow([1,null,2,null,null])":          "[Shelf(1) grow([1,null,2])]",
		"Shelf(1)\ngrow(null)":                          "[Shelf(1) grow([])]",
		"":                                              "line 1: there is no call",
		"take()":                                        "line 1: the first call must make the object",
		"Shelf(1)\nShelf(1)":                            "line 2: a case has one Shelf",
		"Shelf(1)\n\ntaek()":                            `line 3: "taek" is not among the methods; did you mean "take"`,
		"Shelf(1)\ntake":                                `line 2: "take" is not a call`,
		"Shelf(1)\ntake(1)":                             "take takes 0 arguments, not 1",
		"Shelf(1)\nput('a', [])":                        "the arguments of put are not JSON",
		"Shelf(3000000000)":                             "room of Shelf",
		"Shelf(1)\ngrow([1,null,null,2])":               "root of grow",
	} {
		calls, err := shelf().ParseCalls([]byte(input))
		got := fmt.Sprint(calls)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestExpectedOutputOfCalls(t *testing.T) {
	class := shelf()
	calls := testenv.Must(class.ParseCalls([]byte("Shelf(1)\nput(\"a\", [])\ntake()\ntidy()\ngrow([])")))
	for output, want := range map[string]string{
		"1\nnull\n[true,[1]]": "<nil>",
		"{ \"throws\": true }\n\n{\"throws\":true}\n[false, []]": "<nil>",
		"1\nnull":               "line 3: the answer to grow([]) on line 5 of the input is missing",
		"1\n0\n[true,[]]":       "line 2: 0 cannot be the answer to tidy()",
		"1\nnull\ntrue":         "an array with values of the types bool",
		"1\nnull\n[true,[]]\n4": "line 4: no call is left",
	} {
		if got := fmt.Sprint(class.CheckOutput(calls, []byte(output))); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func drawTree(t *rapid.T, depth int) *value.Tree {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "ends") == 0 {
		return nil
	}
	return &value.Tree{Value: int64(rapid.Int32().Draw(t, "value")), Left: drawTree(t, depth-1), Right: drawTree(t, depth-1)}
}

func TestCallsSurviveTheirText(t *testing.T) {
	class := shelf()
	rapid.Check(t, func(t *rapid.T) {
		tree := drawTree(t, 6)
		calls := []value.Call{
			class.SampleCall(),
			{Method: class.Method("put"), Args: []value.Value{rapid.String().Draw(t, "name"), []value.Value{}}},
			{Method: class.Method("grow"), Args: []value.Value{tree.Levels()}},
		}
		read, err := class.ParseCalls(fmt.Appendf(nil, "%s\n%s\n%s\n", calls[0], calls[1], calls[2]))
		if err != nil || fmt.Sprint(read) != fmt.Sprint(calls) {
			t.Fatalf("%v became %v: %v", calls, read, err)
		}
		if !reflect.DeepEqual(value.TreeOf(read[2].Args[0]), tree) {
			t.Fatalf("%v is another tree", read[2])
		}
	})
}
