package shape

import "slices"

// Bound is one end of a name's range.
type Bound struct {
	Name  string
	Upper bool
	// Text is the bound as the manifest spells it.
	Text string
}

// Reached is the set of bounds that some value has touched.
type Reached map[Bound]bool

// Unreached lists the description's bounds that no value touched, in its order.
func (s *Shape) Unreached(reached Reached) []Bound {
	var missed []Bound
	s.block.each(func(f *field) {
		if r := rangeOf(f.kind); r != nil {
			missed = append(missed, r.lowerBound(), r.upperBound())
		}
	})
	return slices.DeleteFunc(missed, func(b Bound) bool { return reached[b] })
}

func (l *limits) lowerBound() Bound { return Bound{Name: l.path, Text: l.low.text} }

func (l *limits) upperBound() Bound { return Bound{Name: l.path, Upper: true, Text: l.high.text} }

// noteNumber records a number or a length that lies within its range.
func (reached Reached) noteNumber(r *resolved, n int64) {
	if reached == nil {
		return
	}
	if n == r.least && r.tightest.low.text == r.low.text {
		reached[r.lowerBound()] = true
	}
	if n == r.most && r.tightest.high.text == r.high.text {
		reached[r.upperBound()] = true
	}
}

// noteWord records the word of a choice or of a command.
func (reached Reached) noteWord(k *symbolKind, word Value) {}
