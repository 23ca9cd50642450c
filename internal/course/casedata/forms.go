package casedata

import (
	"bytes"
	"hash/fnv"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Forms are the forms of some lines, as hashes in order. Lines have one form if they differ only in their numbers,
// the words that were typed, their spacing and their letter case.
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

// A mask holds the words of one input, in lower case.
type mask map[string]bool

func maskFor(input string) mask {
	m := mask{}
	for _, typed := range word.FindAllString(strings.ToLower(input), -1) {
		m[typed] = true
	}
	return m
}

// withMasked gives each line, and after it the line with a number for each typed word. It leaves that out if no letter
// is left, since a prompt may well be a word that is then typed.
func (m mask) withMasked(lines iter.Seq[string]) iter.Seq[string] {
	hide := func(found string) string {
		if m[strings.ToLower(found)] {
			return "0"
		}
		return found
	}
	return func(yield func(string) bool) {
		for line := range lines {
			masked := line
			if len(m) > 0 {
				masked = word.ReplaceAllStringFunc(line, hide)
			}
			if !yield(line) || masked != line && word.MatchString(masked) && !yield(masked) {
				return
			}
		}
	}
}

// With adds the forms of one case's results.
func (f Forms) With(in Input, wanted Output) Forms {
	results := string(Shown(bytes.Join(append(wanted.Alternatives, wanted.Stdout), []byte("\n"))))
	all := slices.Concat(f, FormsOf(maskFor(string(in.Stdin)).withMasked(strings.Lines(results))))
	slices.Sort(all)
	return slices.Compact(all)
}

var word = regexp.MustCompile(`\pL+`)

func (f Forms) has(line string) bool {
	_, found := slices.BinarySearch(f, formOf(line))
	return found
}

var number = regexp.MustCompile(`-?\d+([.,]\d+)*`)

func formOf(line string) uint64 {
	hash := fnv.New64a()
	for part := range strings.FieldsSeq(number.ReplaceAllLiteralString(strings.ToLower(line), "0")) {
		hash.Write([]byte(part))
	}
	return hash.Sum64()
}

// controlCode matches what a terminal acts on and does not show, by ECMA-48: a control sequence, a command string,
// another escape sequence, or a control character other than a tab or the end of a line.
var controlCode = regexp.MustCompile(
	`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x01-\x08\x0c\x0e-\x1f\x7f]`)

// Shown is some text without its control codes, such as colours.
func Shown(printed []byte) []byte { return controlCode.ReplaceAllLiteral(printed, nil) }
