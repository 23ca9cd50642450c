package shape

import "slices"

// KeepsBlanks reports whether blanks at the end of a line, or empty lines at the end, can be part of an input.
func (s *Shape) KeepsBlanks() bool {
	keeps := slices.ContainsFunc(s.block.all(), func(f *field) bool {
		text, isText := f.kind.(*stringKind)
		return isText && text.blankEnds
	})
	return keeps || (s.function == nil && s.extents().mayEndEmpty(s.block))
}

// extents holds the least and the most that each whole number in a description can be, by its name.
type extents map[string]interval

func (s *Shape) extents() extents {
	known := extents{}
	for _, f := range s.block.all() {
		if number := f.number(); number != nil {
			known[f.name] = interval{least: known.of(number.low).least, most: known.of(number.high).most}
		}
	}
	return known
}

// of spans a formula's values when each name in it is at either of its ends. It is 1 if none can be worked out.
func (e extents) of(f formula) interval {
	if f.isConstant() {
		return interval{least: f.constant, most: f.constant}
	}
	const mostNames = 6
	names := f.names[:min(len(f.names), mostNames)]
	var values []int64
	for corner := range 1 << len(names) {
		trial := f.trialScope(1)
		for i, name := range names {
			ends, isNumber := e[name]
			switch {
			case !isNumber:
			case corner&(1<<i) == 0:
				trial.names[name] = ends.least
			default:
				trial.names[name] = ends.most
			}
		}
		if n, err := f.eval(trial); err == nil {
			values = append(values, n)
		}
	}
	if values == nil {
		return interval{least: 1, most: 1}
	}
	return interval{least: slices.Min(values), most: slices.Max(values)}
}

func (e extents) mayBeZero(f formula) bool { return e.of(f).least <= 0 }

// mayEndEmpty reports whether the last line of a block can be an empty one.
func (e extents) mayEndEmpty(b block) bool {
	for _, line := range slices.Backward(b.lines) {
		first := line[0].kind
		if !first.traits().takesLines {
			return !slices.ContainsFunc(line, func(f *field) bool { return !e.mayBeEmpty(f.kind) })
		}
		if e.mayEndInEmptyRow(first) {
			return true
		}
		if !e.mayBeEmpty(first) {
			return false
		}
	}
	return false
}

// mayEndInEmptyRow is mayEndEmpty for a kind that is written as whole lines.
func (e extents) mayEndInEmptyRow(k kind) bool {
	switch k := k.(type) {
	case *tableKind:
		return k.gap || e.mayBeZero(k.columns)
	case *listKind:
		return k.until == "" && e.mayBeEmpty(k.of)
	case *repeatKind:
		if k.end != nil {
			return !k.end.isEndOfFile && k.end.line == ""
		}
		return e.mayEndEmpty(k.each)
	}
	return false
}

// mayBeEmpty reports a kind that can be written as nothing at all.
func (e extents) mayBeEmpty(k kind) bool {
	switch k := k.(type) {
	case *stringKind:
		return e.mayBeZero(k.length.low)
	case *patternKind:
		return k.matcher.MatchString("")
	case *listKind:
		return k.until == "" && e.mayBeZero(k.length.low)
	case *tableKind:
		return e.mayBeZero(k.rows)
	case *graphKind:
		return e.mayBeZero(k.edges)
	case *repeatKind:
		return (k.end == nil || k.end.isEndOfFile) && e.mayBeZero(k.length.low)
	}
	return false
}
