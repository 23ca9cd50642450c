package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest is the remedy for an unknown name: the nearest known one, or all of them.
func Suggest[S ~string](name S, known []S) string {
	typed := strings.ToLower(Clip(string(name), 100))
	var best S
	bestDistance := max(2, len(typed)/3) + 1
	for _, candidate := range known {
		lower := strings.ToLower(string(candidate))
		distance := levenshtein.ComputeDistance(typed, lower)
		if len(typed) >= 3 && len(lower) >= 3 && (strings.Contains(lower, typed) || strings.Contains(typed, lower)) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < max(len(typed), len(lower)) {
			best, bestDistance = candidate, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none"
	}
	return "choose from " + List(known)
}

// IsSlipFor reports whether a word is another, but for one letter more or less, or two that have changed places.
// A word with another letter in one place is too often meant, as lines is beside links.
func IsSlipFor(typed, word string) bool {
	sorted := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	distance := levenshtein.ComputeDistance(Clip(typed, 100), word)
	return distance == 1 && len(typed) != len(word) || distance <= 2 && slices.Equal(sorted(typed), sorted(word))
}

// CompareNatural orders names with their numbers by value: 2 before 10.
func CompareNatural(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		numberX, numberY := leadingDigits(x), leadingDigits(y)
		if numberX == "" || numberY == "" {
			if x == "" || y == "" || x[0] != y[0] {
				return strings.Compare(x, y)
			}
			x, y = x[1:], y[1:]
			continue
		}
		x, y = x[len(numberX):], y[len(numberY):]
		numberX, numberY = strings.TrimLeft(numberX, "0"), strings.TrimLeft(numberY, "0")
		if order := cmp.Or(cmp.Compare(len(numberX), len(numberY)), strings.Compare(numberX, numberY)); order != 0 {
			return order
		}
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) string {
	end := 0
	for end < len(s) && '0' <= s[end] && s[end] <= '9' {
		end++
	}
	return s[:end]
}

// IsClutter recognises the files and folders that editors and systems leave behind.
func IsClutter(name string) bool {
	switch strings.ToLower(name) {
	case "__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~")
}
