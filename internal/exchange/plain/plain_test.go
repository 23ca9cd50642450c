package plain

import "testing"

func TestAFilesNameGivesItsCaseAndRole(t *testing.T) {
	for _, test := range []struct {
		file, name  string
		isInput, ok bool
	}{
		{"1.in", "1", true, true},
		{"1.ans", "1", false, true},
		{"01.a", "01", false, true},
		{"input/input1.TXT", "1", true, true},
		{"in/1.out", "1", false, true},
		{"big/expected_3.txt", "big/3", false, true},
		{"input.txt", "1", true, true},
		{"main.txt", "main", false, false},
	} {
		if name, isInput, ok := roleOf(test.file); name != test.name || isInput != test.isInput || ok != test.ok {
			t.Errorf("%s: got %q, %v, %v", test.file, name, isInput, ok)
		}
	}
}
