package shape

import "slices"

// ordersLists reports whether an extreme orders the elements of lists.
func (d *drawer) ordersLists() bool {
	return slices.ContainsFunc([]Extreme{Equal, Sorted, Reversed, Palindrome, Periodic, Quicksort, Collisions}, d.has)
}

// arrange applies the extremes that order a list.
func arrange[T any](d *drawer, list []T, compare func(a, b T) int) {
	switch {
	case len(d.Extremes) == 0 || len(list) < 2:
	case d.has(Equal):
		repeatStart(list, 1)
	case d.has(Sorted):
		slices.SortFunc(list, compare)
	case d.has(Reversed):
		slices.SortFunc(list, func(a, b T) int { return compare(b, a) })
	case d.has(Palindrome):
		for i := range len(list) / 2 {
			list[len(list)-1-i] = list[i]
		}
	case d.has(Periodic):
		repeatStart(list, drawPeriod(d.random, len(list)))
	case d.has(Quicksort):
		slices.SortFunc(list, compare)
		defeatQuicksort(list, pivot(d.variantOf(int(pivotCount))))
	}
}

// arrangeDistinct is arrange for a list whose elements must all differ.
func arrangeDistinct(d *drawer, list []Value) {
	arrange(d.without(Equal, Palindrome, Periodic), list, compareValues)
}

func repeatStart[T any](list []T, period int) {
	for i := period; i < len(list); i++ {
		list[i] = list[i-period]
	}
}

// drawPeriod is mostly short, and divides the length if a number near it does.
func drawPeriod(random *random, length int) int {
	period := min(length/2, 2+int(random.magnitudeUpTo(uint64(min(length/2, 1000)))))
	for divisor := period; divisor > max(1, period/2); divisor-- {
		if length%divisor == 0 {
			return divisor
		}
	}
	return period
}

// flaw is the position of the one element that Nearly changes, if it acts.
// That is the last, which a search reaches last, except in a palindrome.
func (d *drawer) flaw(length int) (position int, changes bool) {
	switch {
	case length < 2 || !d.has(Nearly):
		return 0, false
	case d.has(Palindrome):
		return length - 1 - oneOf(d.random, length/2-1, d.random.below(length/2)), true
	}
	return length - 1, true
}

// A pivot is how a plain quicksort chooses one. Sorted input already defeats the first and the last element.
type pivot int

const (
	middlePivot pivot = iota
	medianOfThree
	pivotCount
)

// defeatQuicksort reorders a sorted list so that each pivot is one of the extremes of its part.
func defeatQuicksort[T any](sorted []T, against pivot) {
	if against == middlePivot {
		// This undoes the sort's steps: each takes the largest element from the middle to the end.
		for i := 2; i < len(sorted); i++ {
			sorted[i], sorted[i/2] = sorted[i/2], sorted[i]
		}
		return
	}
	// Musser's sequence, whose length is a multiple of four.
	ranked := slices.Clone(sorted)
	half := len(sorted) / 4 * 2
	for i := range half {
		if i%2 == 0 {
			sorted[i] = ranked[i]
		} else {
			sorted[i] = ranked[half+i-1]
		}
		sorted[half+i] = ranked[2*i+1]
	}
}
