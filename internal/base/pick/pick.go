// Package pick chooses among the items of a slice, and leaves the slice as it is.
package pick

// Filter is a copy of items with only those to keep. It is nil if there are none.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Prefer keeps the candidates that are preferred, or all of them if none is.
func Prefer[T any](candidates []T, preferred func(T) bool) []T {
	if kept := Filter(candidates, preferred); len(kept) > 0 {
		return kept
	}
	return candidates
}
