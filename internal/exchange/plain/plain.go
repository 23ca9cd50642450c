// Package plain imports a folder of inputs and outputs.
package plain

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
)

// Format is the name of the format in reports.
const Format = "plain"

// roleWord finds the part of a path that says whether a file is an input or an output.
var roleWord = regexp.MustCompile(`(?i)(^|[^a-z])(?:(inputs?|in)|outputs?|out|answers?|ans|expected|sol)([^a-z]|$)`)

// roleOf names the case that a file belongs to. ok is false if its name says nothing.
func roleOf(file string) (name string, isInput, ok bool) {
	if strings.EqualFold(path.Ext(file), ".txt") {
		file = file[:len(file)-len(".txt")]
	}
	if stem, answer := strings.CutSuffix(file, ".a"); answer {
		return stem, false, true
	}
	// The last word decides, as in in/1.out; the others are dropped, as in input/input1.
	for {
		all := roleWord.FindAllStringSubmatchIndex(file, -1)
		if all == nil {
			break
		}
		last := all[len(all)-1]
		if !ok {
			isInput = last[4] >= 0 // The second group matched.
			ok = true
		}
		// The first and third groups are the characters around the word.
		file = file[:last[3]] + file[last[6]:]
	}
	return tidyCaseName(file), isInput, ok
}

// tidyCaseName drops the separators that are left over when words are taken out of a path.
func tidyCaseName(file string) string {
	var parts []string
	for part := range strings.SplitSeq(file, "/") {
		part = strings.Trim(part, " ._-")
		if part != "" {
			parts = append(parts, strings.NewReplacer("..", ".", "__", "_", "--", "-").Replace(part))
		}
	}
	if len(parts) == 0 {
		return "1"
	}
	return path.Join(parts...)
}

// Read pairs inputs and outputs by their names.
func Read(d *transfer.Draft) error {
	pairs := map[string]transfer.Case{}
	bare := map[string]string{} // The files whose names give no role, such as the input 01 of 01.a.
	for _, file := range d.Walk(".") {
		name, isInput, ok := roleOf(file)
		if !ok || d.Course.Languages.ForFile(file) != nil {
			bare[strings.TrimSuffix(file, ".txt")] = file
			continue
		}
		pair := pairs[name]
		slot := &pair.Output
		if isInput {
			slot = &pair.Input
		}
		if *slot != "" {
			return fmt.Errorf("%s and %s are both for case %s; remove or rename one", *slot, file, name)
		}
		*slot = file
		pairs[name] = pair
	}
	var strays []string
	for _, name := range slices.SortedFunc(maps.Keys(pairs), text.CompareNatural) {
		pair := pairs[name]
		if pair.Input == "" {
			pair.Input = bare[name]
			delete(bare, name)
		}
		if pair.Input == "" || pair.Output == "" {
			strays = append(strays, pair.Input+pair.Output)
			continue
		}
		d.AddCase(name, course.NewCase(name).Public, pair.Input, pair.Output)
	}
	if len(d.Cases) == 0 {
		return errors.New("it is no ICPC or Polygon package, and holds no pairs such as 1.in and 1.out, " +
			"input1.txt and output1.txt, or 01 and 01.a")
	}
	if len(strays) > 0 {
		d.Note("these have no partner, and were left out: %s", text.List(strays))
	}
	if len(bare) > 0 {
		d.Note("these are not tests, and were left out: %s", text.List(slices.Sorted(maps.Values(bare))))
	}
	return nil
}
