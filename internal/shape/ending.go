package shape

import "slices"

// KeepsBlanks reports whether blanks at the end of a line, or empty lines at the end, can be part of an input.
func (s *Shape) KeepsBlanks() bool {
	keeps := false
	s.block.each(func(f *field) {
		text, isText := f.kind.(*stringKind)
		keeps = keeps || (isText && text.blankEnds)
	})
	// The first method's cases are stored without such lines, and must keep their bytes.
	keepsLines := s.method != FirstMethod && s.function == nil
	return keeps || (keepsLines && s.lowerBounds().mayEndEmpty(s.block))
}

// lowerBounds holds the least value of each whole number in a description, by its name.
type lowerBounds map[string]int64

func (s *Shape) lowerBounds() lowerBounds {
	bounds := lowerBounds{}
	s.block.each(func(f *field) {
		if number := f.number(); number != nil {
			bounds[f.name] = bounds.of(number.low)
		}
	})
	return bounds
}

// of is a formula's value when each name in it is at its lower bound, or 1 if that cannot be worked out.
func (l lowerBounds) of(f formula) int64 {
	if f.isConstant() {
		return f.constant
	}
	trial := f.trialScope(1)
	for _, name := range f.names {
		if least, isNumber := l[name]; isNumber {
			trial.names[name] = least
		}
	}
	n, err := f.eval(trial)
	if err != nil {
		return 1
	}
	return n
}

func (l lowerBounds) mayBeZero(f formula) bool { return l.of(f) <= 0 }

// mayEndEmpty reports whether the last line of a block can be an empty one.
func (l lowerBounds) mayEndEmpty(b block) bool {
	for _, line := range slices.Backward(b.lines) {
		first := line[0].kind
		if !takesLines(first) {
			return !slices.ContainsFunc(line, func(f *field) bool { return !l.mayBeEmpty(f.kind) })
		}
		if l.mayEndInEmptyRow(first) {
			return true
		}
		if !l.mayBeEmpty(first) {
			return false
		}
	}
	return false
}

// mayEndInEmptyRow is mayEndEmpty for a kind that is written as whole lines.
func (l lowerBounds) mayEndInEmptyRow(k kind) bool {
	switch k := k.(type) {
	case *tableKind:
		return k.gap || l.mayBeZero(k.columns)
	case *listKind:
		return k.until == "" && l.mayBeEmpty(k.of)
	case *repeatKind:
		if k.end != nil {
			return !k.end.isEndOfFile && k.end.line == ""
		}
		return l.mayEndEmpty(k.each)
	}
	return false
}

// mayBeEmpty reports a kind that can be written as nothing at all.
func (l lowerBounds) mayBeEmpty(k kind) bool {
	switch k := k.(type) {
	case *stringKind:
		return l.mayBeZero(k.length.low)
	case *patternKind:
		return k.matcher.MatchString("")
	case *listKind:
		return k.until == "" && l.mayBeZero(k.length.low)
	case *tableKind:
		return l.mayBeZero(k.rows)
	case *graphKind:
		return l.mayBeZero(k.edges)
	case *repeatKind:
		return (k.end == nil || k.end.isEndOfFile) && l.mayBeZero(k.length.low)
	}
	return false
}
