package casedata

import (
	"hash/fnv"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Forms are the forms of some lines, as hashes in order. Lines have one form if they differ only in their numbers,
// their spacing and their letter case.
type Forms []uint64

// FormsOf lists the forms of those lines that are not blank.
func FormsOf(lines iter.Seq[string]) Forms {
	seen := map[uint64]bool{}
	for line := range lines {
		if !isBlank(line) {
			seen[formOf(line)] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func (f Forms) has(line string) bool {
	_, found := slices.BinarySearch(f, formOf(line))
	return found
}

var number = regexp.MustCompile(`-?\d+([.,]\d+)*`)

func formOf(line string) uint64 {
	hash := fnv.New64a()
	for word := range strings.FieldsSeq(number.ReplaceAllLiteralString(strings.ToLower(line), "0")) {
		hash.Write([]byte(word))
	}
	return hash.Sum64()
}

// controlCode matches what a terminal acts on and does not show, by ECMA-48: a control sequence, a command string,
// another escape sequence, or a control character other than a tab or the end of a line.
var controlCode = regexp.MustCompile(
	`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x01-\x08\x0c\x0e-\x1f\x7f]`)

// Shown is some text without its control codes, such as colours.
func Shown(printed []byte) []byte { return controlCode.ReplaceAllLiteral(printed, nil) }
