package value_test

import (
	"bytes"
	"fmt"
	"testing"

	"gavel/internal/course/value"
)

// Calls are refused, or else they read back as they are written.
func FuzzCalls(f *testing.F) {
	f.Add("Shelf(2)\r\n\n put ( \"a,)\\u00e9\" ,[1, -2] ) ;\ntake()")
	f.Add("Shelf(1)\ngrow([1,null,2,null,null])\ntidy()")
	class := shelf()
	f.Fuzz(func(t *testing.T, source string) {
		calls, err := class.ParseCalls([]byte(source))
		if err != nil {
			return
		}
		var written []byte
		for _, call := range calls {
			written = append(call.Append(written), '\n')
		}
		if again, err := class.ParseCalls(written); err != nil || fmt.Sprint(again) != fmt.Sprint(calls) {
			t.Fatalf("%q became %q, and then %v: %v", source, written, again, err)
		}
	})
}

// A value of a signature's type is refused, or else it reads back as it is written.
func FuzzValue(f *testing.F) {
	f.Add("double[][] f(int n)", `[[1.5, -2e3], []]`)
	f.Add("string[] f(inout long[] a, bool b)", `["a\n", "\ud83d\ude00"]`)
	f.Add("TreeNode f(ListNode head)", `[1,null,2]`)
	f.Fuzz(func(t *testing.T, declaration, data string) {
		signature, err := value.ParseSignature(declaration)
		if err != nil || signature.Result.IsVoid() {
			return
		}
		v, err := value.Parse(signature.Result, []byte(data))
		if err != nil {
			return
		}
		written := value.Append(nil, v)
		again, err := value.Parse(signature.Result, written)
		if err != nil || !bytes.Equal(value.Append(nil, again), written) {
			t.Fatalf("%q became %q, and then %v: %v", data, written, again, err)
		}
	})
}
