package explain

import (
	"testing"

	"gavel/internal/course/shape"
)

func TestAConditionMustFitFailuresAndPasses(t *testing.T) {
	for want, fails := range map[string]func(i int) bool{
		"On the inputs tried, it fails exactly when a is empty.":                    func(i int) bool { return i%2 == 0 },
		"On the inputs tried, it fails exactly when a is empty and x is not 0.":     func(i int) bool { return i%2 == 0 && i%3 != 0 },
		"On the inputs tried, it fails exactly when a is empty, or when x is 0.":    func(i int) bool { return i%2 == 0 || i%3 == 0 },
		"On the inputs tried, with few exceptions, it fails when a is empty.":       func(i int) bool { return i%2 == 0 && i > 4 },
		"nothing tells a failure on nearly every input, a rare one, or one by luck": nil,
	} {
		ways := []func(int) bool{fails}
		if fails == nil {
			want, ways = "", []func(int) bool{
				func(i int) bool { return i > 2 }, func(i int) bool { return i == 200 }, func(i int) bool { return i%5 == 0 },
			}
		}
		for _, way := range ways {
			facts, failed := make([][]shape.Fact, 201), make([]bool, 201)
			for i := range facts {
				if failed[i] = way(i); i%2 == 0 {
					facts[i] = append(facts[i], shape.Fact{Code: "empty", Subject: "a"})
				}
				if i%3 == 0 {
					facts[i] = append(facts[i], shape.Fact{Code: "is", Subject: "x", Object: "0"})
				}
			}
			if got := findCondition(facts, failed).English; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
