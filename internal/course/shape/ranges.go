package shape

import "slices"

// A rangeEnd is a number's part in a range that a round holds, as l and r have in l: 1..n, r: l..n.
type rangeEnd struct {
	opens, closes bool
	// twin is the name of the opening number, if the two have the same bounds and neither uses the other.
	twin string
}

// markRanges finds the pairs of numbers in a round that stand for a range.
func markRanges(round block) {
	for _, line := range round.lines {
		numbers := numberFields(line)
		for i, closer := range numbers {
			if opener := findOpener(numbers[:i], closer); opener != nil {
				opener.number().end.opens = true
				closer.number().end.closes = true
			}
		}
	}
}

func findOpener(before []*field, closer *field) *field {
	last := closer.number()
	if last.isSize {
		return nil
	}
	for i, f := range slices.Backward(before) {
		first := f.number()
		if first.isSize || !inSameCommand(f, closer) {
			continue
		}
		if last.low.usesAny([]string{f.name}) || last.high.usesAny([]string{f.name}) {
			return f
		}
		arePositions := !first.high.isConstant() && first.String() == last.String()
		if arePositions && i == len(before)-1 && !first.end.closes {
			last.end.twin = f.name
			return f
		}
	}
	return nil
}

func inSameCommand(a, b *field) bool {
	return a.onlyWith == nil || b.onlyWith == nil || *a.onlyWith == *b.onlyWith
}

// lean moves a number's choices to make its range wide or narrow, if an extreme asks for that.
func (e rangeEnd) lean(choices *interval, d *drawer, s *scope) {
	// Wide ranges still differ, so that remembering an answer does not help.
	const margin = 64
	switch {
	case e.closes && d.has(Wide):
		choices.keep(choices.width()/margin, true)
	case e.opens && d.has(Wide):
		choices.keep(choices.width()/margin, false)
	case e.closes && d.has(Narrow):
		if twin, found := s.lookup(e.twin); found {
			choices.least = min(max(choices.least, integer(twin)), choices.most)
		}
		choices.keep(2, false)
	}
}
