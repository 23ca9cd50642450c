package shape

import "slices"

// A cut removes the positions from from up to to of all that has one size.
type cut struct {
	size     string
	from, to int
}

func lengthOf(v Value) int {
	if word, ok := v.(string); ok {
		return len([]rune(word))
	}
	return len(items(v))
}

// apply cuts a list or a string. One that is shorter than its size, as n-1 is, loses its end.
func (c cut) apply(v Value) Value {
	to := min(c.to, lengthOf(v))
	from := max(0, to-(c.to-c.from))
	if word, ok := v.(string); ok {
		return string(slices.Delete([]rune(word), from, to))
	}
	return slices.Delete(items(v), from, to)
}

func (c cut) shortens(f formula) bool { return slices.Contains(f.names, c.size) }

// along cuts a list or a string if its length has c's size.
func (c cut) along(length formula, v Value) Value {
	if c.shortens(length) {
		return c.apply(v)
	}
	return v
}

func (b block) cut(s *scope, c cut) {
	for f := range b.present(s.names) {
		s.names[f.name] = f.kind.cut(s.names[f.name], c, s)
	}
}
