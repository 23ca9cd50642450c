package shape

import (
	"testing"

	"gavel/internal/base/testenv"
)

func TestAPositionKeepsItsElementAfterACut(t *testing.T) {
	// Only n bounds a position, so k is a plain number, which the cut must leave alone.
	const description = size + "- a: {list: n, of: {int: 1..99}}\n" +
		"- before: {int: 1..n}\n  after: {int: 1..n}\n  k: {int: 1..12}"
	s := testenv.Must(parse(description)).Shape
	input := testenv.Must(s.Read([]byte("6\n10 20 30 40 50 60\n2 5 5\n"), nil))

	s.block.cutSize(s.newScope(input, nil), cut{size: "n", from: 2, to: 4})

	// The positions still point at 20 and at 50.
	const want = "4\n10 20 50 60\n2 3 5\n"
	if got := string(s.Write(input)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCuttingTheCentreOfAStarLeavesNoLongChain(t *testing.T) {
	const leaves = 1000
	m := &nodeMerger{from: 0, to: leaves + 1, mergedInto: map[int64]int64{}}
	for leaf := range int64(leaves) {
		m.contract([]Value{leaf + 1, int64(0)})
	}
	steps := 0
	for node := int64(0); node != leaves; node = m.mergedInto[node] {
		steps++
	}
	if steps > 10 {
		t.Errorf("the centre is %d steps from the node that it became", steps)
	}
}
