// Package pick chooses among the items of a slice, and leaves the slice as it is.
package pick

import "slices"

// Filter is a copy of items with only those to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Prefer keeps the candidates that are preferred, or all of them if none is.
func Prefer[T any](candidates []T, preferred func(T) bool) []T {
	if kept := Filter(candidates, preferred); len(kept) > 0 {
		return kept
	}
	return candidates
}
