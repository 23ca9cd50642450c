package shape

import (
	"slices"
	"strings"
)

// addRivalSizes adds a case for each size that other numbers leave no room, as n and m do each other in n*m <= 1e6.
func (b *batches) addRivalSizes() {
	for _, size := range b.shape.sizeRanges() {
		rivals := b.shape.rivalsOf(size.path)
		if len(rivals) == 0 {
			continue
		}
		name := strings.TrimSuffix(strings.TrimPrefix(size.path, "len("), ")")
		name = name[strings.LastIndex(name, ".")+1:]
		b.add(b.freeName("largest-", name), 1, Recipe{yielding: rivals}, b.large()...)
	}
}

// rivalsOf lists the paths of the numbers and lengths that have to be small for a size to be large.
func (s *Shape) rivalsOf(path string) []string {
	var rivals []string
	if f := s.field(path); f != nil && isSize(f) {
		bound := f.number().high
		if s.highest(bound) < bound.atLowest() {
			rivals = s.numbersIn(bound)
		}
	}
	for _, c := range s.conditions {
		if limited := s.limitedBy(c); slices.Contains(limited, path) {
			rivals = append(rivals, limited...)
		}
	}
	return slices.DeleteFunc(rivals, func(rival string) bool { return rival == path })
}

// limitedBy lists the paths of the numbers and lengths that share a limit.
func (s *Shape) limitedBy(c *condition) []string {
	if !c.isLimit() {
		return nil
	}
	var paths []string
	for _, f := range s.block.all() {
		if !c.words[f.name] {
			continue
		}
		if number := f.number(); number != nil && !number.countsTests {
			paths = append(paths, f.path)
		}
		for k := f.kind; k != nil; k = k.traits().element {
			length := k.traits().length
			switch {
			case length == nil:
			case length.single():
				paths = append(paths, s.numbersIn(length.low)...)
			case f.repeat() == nil || !f.repeat().holdsTests:
				paths = append(paths, length.path)
			}
		}
	}
	return paths
}

// numbersIn lists the paths of the numbers that a formula uses. It leaves a number of tests to Single and Many.
func (s *Shape) numbersIn(used formula) []string {
	var paths []string
	for _, f := range s.block.all() {
		if number := f.number(); number != nil && !number.countsTests && used.usesAny([]string{f.name}) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
