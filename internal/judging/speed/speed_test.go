package speed

import (
	"testing"
	"time"
)

func TestFactor(t *testing.T) {
	tests := []struct {
		name             string
		measured, stated Speed
		want             time.Duration
	}{
		{name: "no stated speed", measured: 100, want: 2 * time.Second},
		{name: "a faster machine", measured: 3000, stated: 1000, want: 2 * time.Second},
		{name: "the same, but for wobble", measured: 900, stated: 1000, want: 2 * time.Second},
		{name: "half as fast", measured: 510, stated: 1000, want: 4 * time.Second},
		{name: "past the cap", measured: 10, stated: 1000, want: 8 * time.Second},
	}
	for _, test := range tests {
		if got := test.measured.Factor(test.stated).Widen(2 * time.Second); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestParse(t *testing.T) {
	for spelt, valid := range map[string]bool{"1500": true, "0.5": true, "0": false, "-1": false, "NaN": false, "fast": false} {
		if _, err := Parse(spelt); (err == nil) != valid {
			t.Errorf("%s: got %v", spelt, err)
		}
	}
}

// Stored speeds mean this work, so its result is pinned.
func TestTheWorkNeverChanges(t *testing.T) {
	table := new(workTable)
	work(table)
	work(table)
	var sum uint64
	for _, value := range table {
		sum += value
	}
	if want := uint64(5524738069693413360); sum != want {
		t.Errorf("got %d, want %d", sum, want)
	}
}
