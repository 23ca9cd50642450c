package explain

import "testing"

func TestOnlyAWrappedNumberIsCalledAnOverflow(t *testing.T) {
	for _, test := range []struct {
		expected, actual string
		bits             int
	}{
		{"7 4000000000", "7 -294967296", 32},
		{"-4000000000", "294967296", 32},
		{"10000000000000000000", "-8446744073709551616", 64},
		{"-10000000000000000000", "8446744073709551616", 64},
		{"4294967296", "0", 0},
		{"sum 4294967301.", "sum 5", 32},
		{"4000000000", "4000000001", 0},
		{"5.", "5", 0},
		{"7", "007", 0},
		{"6 4000000000", "7 -294967296", 0},
		{"2.5", "2", 0},
	} {
		if got := bitsKept(test.expected, test.actual); got != test.bits {
			t.Errorf("%s for %s: got %d bits, want %d", test.actual, test.expected, got, test.bits)
		}
	}
}
