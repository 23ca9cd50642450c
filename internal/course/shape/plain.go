package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// comparePlainness orders numbers by how easy they are to read: 7, 42, 1000000000, 451618535.
func comparePlainness(a, b int64) int {
	return cmp.Or(cmp.Compare(digitsToRead(a), digitsToRead(b)), cmp.Compare(magnitude(a), magnitude(b)),
		cmp.Compare(b, a))
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// digitsToRead leaves out the zeros at a number's end. One below 100 is read at a glance.
func digitsToRead(n int64) int {
	if magnitude(n) < 100 {
		return 0
	}
	return len(strings.TrimRight(strconv.FormatUint(magnitude(n), 10), "0"))
}

// plainerNumbers lists some numbers of a range that are plainer than n, the plainest first.
func plainerNumbers(n int64, within interval) []Value {
	nearest := min(max(0, within.least), within.most)
	numbers := []int64{nearest, nearest + 1, within.least, within.most}
	for step := n - nearest; step != 0; step /= 2 {
		numbers = append(numbers, n-step)
	}
	sign := int64(cmp.Compare(n, 0))
	if digitsToRead(n) > 0 {
		numbers = append(numbers, sign, 2*sign)
		// Each of n's places gives a power of ten, and n rounded down and up. A sum that overflows is no plainer.
		for place, rest := int64(10), n/10; rest != 0; place, rest = 10*place, rest/10 {
			numbers = append(numbers, sign*place, rest*place, (rest+sign)*place)
			if rest/10 == 0 {
				numbers = append(numbers, (rest-sign)*place, rest/2*place, sign*9*(place/10), sign*10*place)
			}
		}
	}
	numbers = slices.DeleteFunc(numbers, func(other int64) bool {
		return other < within.least || other > within.most || comparePlainness(other, n) >= 0
	})
	slices.SortFunc(numbers, comparePlainness)
	var values []Value
	for _, number := range slices.Compact(numbers) {
		values = append(values, number)
	}
	return values
}
